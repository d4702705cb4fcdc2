import json
import random
from dataclasses import replace

import pytest

from tabloc.ui.features.repository import folder
from tabloc.ui.features.repository.last_read import keep_read
from tests.ui.features.test_folder import RULE, TabWithoutHandles

CONFIG = f'locales = ["de", "fr"]\n\n{RULE}'
KEYS = [f"key{number}" for number in range(12)]


async def opened(browser):
    tab = TabWithoutHandles(browser, None)
    await tab.do("frame.navigate", hash="")
    return tab


def texts():
    words = {"en": "Open the door", "de": "Öffne die Tür", "fr": "Ouvre la porte"}
    return {code: {key: f"{said} {key}" for key in KEYS} for code, said in words.items()}


def files(held):
    return {"tabloc.toml": CONFIG} | {f"locales/{c}.json": json.dumps(t) for c, t in held.items()}


async def test_a_folder_is_parsed_again_only_if_it_or_the_project_has_changed(browser, monkeypatch):
    reads, read = [], folder.read_repository
    monkeypatch.setattr(folder, "read_repository", lambda *a, **k: reads.append(1) or read(*a, **k))
    tab, held = await opened(browser), texts()
    await tab.upload(files(held))
    await tab.upload(files(held))
    assert len(reads) == 1
    assert "No source text has changed." in tab.text("frame.notices")
    assert "Took in" not in tab.text("frame.notices")
    held["de"]["key0"] = "Öffne die Tür keyO"
    await tab.upload(files(held))
    assert len(reads) == 2
    await tab.edit("key1", "Auf damit")
    await tab.upload(files(held))
    assert len(reads) == 3

    async def reloaded(old):
        await old.app.workspace.project.close()
        new = await opened(browser)
        await new.do("frame.navigate", hash=old.app.route.hash)
        return new

    tab = await reloaded(tab)
    await tab.upload(files(held))
    assert len(reads) == 3
    assert "No source text has changed." in tab.text("frame.notices")
    tab = await reloaded(tab)
    tab.app.host = replace(tab.app.host, build=lambda: "newer")
    await tab.upload(files(held))
    assert len(reads) == 4


@pytest.mark.parametrize("seed", range(3))
async def test_skipping_a_read_changes_no_answer(browser, seed):
    chance, held, written = random.Random(seed), texts(), {}
    quick, thorough = await opened(browser), await opened(type(browser)())

    async def outcome(tab):
        await tab.upload(written | files(held))
        return tab.text("frame.notices"), await tab.states()

    for step in range(6):
        key, code = chance.choice(list(held["en"])), chance.choice(list(held))
        match chance.choice(["reword", "rename", "drop", "edit", "write"] if step else [""]):
            case "reword":
                held[code][key] = f"Text number {step}"
            case "rename":
                held["en"][f"new{step}"] = held["en"].pop(key)
            case "drop":
                held[code].pop(key, None)
            case "edit":
                for tab in (quick, thorough):
                    await tab.edit(key, f"Von Hand {step}")
            case "write":
                written = await quick.changes()
                assert written == await thorough.changes()
                for code in held:
                    held[code] = json.loads(written.get(f"locales/{code}.json", "0")) or held[code]
        for _ in range(2):
            assert await outcome(quick) == await outcome(thorough)
            await keep_read(thorough.app, thorough.app.workspace, None)
