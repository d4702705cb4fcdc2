"""What the released version stored opens whole, keeps every maker and costs nothing.

testkit/released/make.py shows how each folder of version-1.zip came about.
"""

import asyncio
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.runs import spelled
from tabloc.project.exporting.portable import unpack
from tabloc.project.project import Project
from tabloc.project.runs.running import run
from tabloc.repository.config import read_config
from tabloc.repository.lock import read_lock
from tabloc.store.storage import ScratchStorage
from testkit.providers import translated
from testkit.released import unpack_released
from tests.support import add, downloads, rows

URL = "https://models.example/v1"
SOURCES = ("locales/en.json", "po/app.pot", "docs/en/guide.md")
LOOSE = (*SOURCES, "--to", "de", "--provider", "openai", "--model", "m", "--base-url", URL)
JSON, PO, GUIDE = TRANSLATIONS = ("locales/de.json", "po/app.de.po", "docs/de/guide.md")
REWORDED = "Your data is erased"
"""The one source that was reworded after the last run, where a machine had translated it."""
MACHINE = "machine:openai:m"
MAKERS = {
    "Add this to the cart": MACHINE,
    "Thank you for your order": "person",
    "Online shop": "person copied",
    "Your parcel is now on its way": "person confirmed",
    "Keep shopping with us": "person",
    REWORDED: MACHINE,
    "Returns cost a little": "person stale",
    "Pay for it now": "person",
    "Open the door": "person",
    "Close the window": "person draft",
    "Ring the bell": MACHINE,
    "Read this first": MACHINE,
    "Orders leave the same day.": MACHINE,
    "Write to us with any question.": "person",
}


@pytest.fixture(autouse=True)
def stand_in(server, tabloc, monkeypatch):
    """Answers at the address that the stored recipes name."""
    send = HttpxTransport.send

    async def redirected(transport, request, *arguments, **options):
        moved = replace(request, url=request.url.replace(URL, server.base_url()))
        assert moved.url.startswith(server.base_url())
        return await send(transport, moved, *arguments, **options)

    monkeypatch.setattr(HttpxTransport, "send", redirected)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", URL)


def on_disk():
    return {path: Path(path).read_text(encoding="utf-8") for path in TRANSLATIONS}


def brought_up_to_date(files, *, with_unwritten_edit=True):
    """Nothing else in the files may change."""
    edits = {"Your data is kept": translated(REWORDED, "de", "m")}
    if with_unwritten_edit:
        edits["Pay for it now"] = "Jetzt bezahlen"
    german = files[JSON]
    for source, text in edits.items():
        assert translated(source, "de", "m") in german
        german = german.replace(translated(source, "de", "m"), text)
    return files | {JSON: german}


async def makers(project):
    """By the source text."""
    found = {}
    for row in (await rows(project)).values():
        target = row.target
        words = [
            "person" if target.by_person else f"machine:{target.provider}:{target.origin.name}"
        ]
        words += [target.status] * (target.status != "translated")
        words += ["stale"] * (target.source != row.block.hash)
        words += [target.review] * bool(target.review)
        found[spelled(row.block.source)] = " ".join(words)
    return found


def stored_makers():
    async def read():
        project = await Project.open(FileStorage(Path(".tabloc/store.db")))
        try:
            return await makers(project)
        finally:
            await project.close()

    return asyncio.run(read())


def test_a_config_is_read_whole(tmp_path):
    config = read_config((unpack_released("repository", tmp_path) / "tabloc.toml").read_bytes())
    provider = config.provider
    assert (config.source_locale, config.locales, config.glossary) == ("en", ("de",), "terms.csv")
    assert (config.ignore, config.exclude) == (("debug.*",), ("docs/en/drafts/",))
    assert (provider.provider, provider.model, provider.base_url) == ("openai", "m", URL)
    assert (provider.tone, provider.instructions) == ("formal", "A shop.")
    assert [rule.source for rule in config.files] == [*SOURCES[:2], "docs/en/**/*.md"]


@pytest.mark.parametrize("with_database", [True, False], ids=["as it was", "a fresh clone"])
def test_a_repository(tabloc, server, tmp_path, with_database):
    unpack_released("repository", tmp_path)
    if not with_database:
        shutil.rmtree(".tabloc")
    lock, config = Path("tabloc.lock"), Path("tabloc.toml")
    files, old_lock, old_config = on_disk(), lock.read_bytes(), config.read_bytes()
    undone = json.loads(tabloc("status", "--json").out)["undone"]
    assert {text["key"] for text in undone} == {"stale", "review", "Close the window"}
    assert lock.read_bytes() == old_lock

    assert tabloc("translate").status == 0
    assert server.texts == [REWORDED]
    assert on_disk() == brought_up_to_date(files, with_unwritten_edit=with_database)
    assert stored_makers() == MAKERS | ({} if with_database else {"Pay for it now": MACHINE})
    assert config.read_bytes() == old_config

    def entries(data):
        changed = ("stale", "unwritten")
        every = (entry for entries in read_lock(data).values() for entry in entries)
        return {entry._replace(details="") for entry in every if entry.key not in changed}

    upgraded = lock.read_bytes()
    assert b"\nversion 1\n" in old_lock and b"\nversion 2\n" in upgraded
    assert entries(upgraded) == entries(old_lock)
    assert {entry.key for entry in entries(upgraded) if entry.is_moved} == {"before"}
    assert tabloc("translate").status == 0
    assert server.texts == [REWORDED] and lock.read_bytes() == upgraded


@pytest.mark.parametrize("reworded", [False, True])
def test_a_write_that_was_interrupted(tabloc, server, tmp_path, reworded):
    unpack_released("interrupted", tmp_path)
    source = Path(SOURCES[0])
    if reworded:
        source.write_text(source.read_text().replace("Your data is kept", REWORDED))
    assert tabloc("translate").status == 0
    assert server.texts == [REWORDED] * reworded
    stale = json.loads(Path(JSON).read_bytes())["stale"]
    assert stale == translated(json.loads(source.read_bytes())["stale"], "de", "m")
    entries = read_lock(Path("tabloc.lock").read_bytes())[JSON, "de"]
    assert {n.key for n in entries if n.maker == MACHINE} == {"machine", "stale", "unwritten"}
    assert sum(entry.by_person for entry in entries) == 5


def test_the_database_of_loose_files(tabloc, server, tmp_path):
    unpack_released("loose", tmp_path)
    files = on_disk()
    assert tabloc("translate", *LOOSE).status == 0
    assert server.texts == [REWORDED]
    assert on_disk() == brought_up_to_date(files)
    assert stored_makers() == MAKERS


@pytest.fixture
async def imported(tmp_path):
    data = (unpack_released("exported", tmp_path) / "shop.tabloc").read_bytes()
    project = await Project.open(ScratchStorage(await unpack(data)))
    yield project
    await project.close()


async def test_an_exported_project(imported, access, server):
    assert imported.settings.name == "Shop"
    assert await makers(imported) == MAKERS | {REWORDED: f"{MACHINE} stale"}
    await run(imported, access)
    assert server.texts == [REWORDED]
    assert await downloads(imported) == brought_up_to_date(on_disk())
    assert await makers(imported) == MAKERS


@pytest.mark.parametrize("is_outdated", [False])
async def test_a_download_that_comes_back(imported, access, server, is_outdated):
    if is_outdated:
        await run(imported, access)
        await downloads(imported)
    files = on_disk()
    fixed = {
        "Add this to the cart": (JSON, "In den Korb"),
        "Orders leave the same day.": (GUIDE, "Versand am selben Tag."),
    }
    for source, (path, text) in fixed.items():
        files[path] = files[path].replace(translated(source, "de", "m"), text)
    await add(imported, files)
    await run(imported, access)
    assert server.texts == [REWORDED]
    assert await makers(imported) == MAKERS | dict.fromkeys(fixed, "person")
    assert await downloads(imported) == brought_up_to_date(files)


@pytest.mark.parametrize("with_database", [True, False], ids=["as it was", "a fresh clone"])
def test_files_that_now_have_a_syntax(tabloc, server, tmp_path, with_database):
    unpack_released("frameworks", tmp_path)
    if not with_database:
        shutil.rmtree(".tabloc")

    def lock_makers():
        lock = read_lock(Path("tabloc.lock").read_bytes())
        return {(path, n.key): n.maker for (path, _), entries in lock.items() for n in entries}

    def texts():
        return {path: Path(path).read_text(encoding="utf-8").splitlines() for path, _ in before}

    before = lock_makers()
    assert {key for (_, key), maker in before.items() if maker != MACHINE} == {"theirs"}
    old = texts()
    assert tabloc("translate").status == 0
    # That release wrote these two of vue-i18n's plurals in Symfony's order.
    reordered = ["<1/> cups", "<1/> file", "<1/> files", "no cups", "one cup"]
    # And a form in Xcode's XLIFF without its number, which the gate refuses.
    assert sorted(server.texts) == sorted([*reordered, "<1/> songs"])
    changed = [line for path, lines in texts().items() for line in lines if line not in old[path]]
    assert [line.split('"')[1] for line in changed if "SONGS" not in line] == ["files", "cups"]
    assert sum("%lld SONGS" in line for line in changed) == 1
    assert lock_makers() == before
    server.reset()
    assert (tabloc("translate").status, server.texts) == (0, [])


@pytest.mark.parametrize("with_database", [True, False], ids=["as it was", "a fresh clone"])
def test_a_sites_pages_are_mended_and_nothing_is_paid_again(
    tabloc, server, tmp_path, with_database
):
    unpack_released("site", tmp_path)
    if not with_database:
        shutil.rmtree(".tabloc")
    page, heading = Path("docs/de/soil.md"), translated("Good compost", "de", "m")
    old = page.read_text(encoding="utf-8")
    assert (old.count("(plan.png)"), old.count(" bitte"), old.count(" { .wide }")) == (3, 1, 1)
    mended = old.replace("(plan.png)", "(../en/plan.png)").replace(" { .wide }", "\n{ .wide }")
    soil = translated("Soil", "de", "m")
    mended = mended.replace(soil, f'{soil}<a id="soil"></a>')
    mended = mended.replace(heading, f'{heading}<a id="good-compost"></a>')
    for _ in range(2):
        assert tabloc("translate").status == 0
        assert page.read_text(encoding="utf-8") == mended
        assert tabloc("check").status == 0
        assert json.loads(tabloc("status", "--json").out)["undone"] == []
        assert [maker for maker in stored_makers().values() if maker != MACHINE] == ["person"]
        shutil.rmtree(".tabloc")
    # Version 1 sent the first with its anchor's backslash, and took the second for code.
    assert sorted(server.texts) == ["Beds", "Straw will do."]
    tips = Path("docs/de/tips.md").read_text(encoding="utf-8")
    assert f"/// tip\n\n{translated('Water early.', 'de', 'm')}\n\n///\n" in tips


async def test_pages_that_are_read_otherwise_now_can_be_downloaded_at_once(tmp_path):
    project = await Project.open(
        FileStorage(unpack_released("site", tmp_path) / ".tabloc/store.db")
    )
    try:
        tips = (await downloads(project))["docs/de/tips.md"]
    finally:
        await project.close()
    assert f"/// tip\n\n{translated('Water early.', 'de', 'm')}\n\n///\n" in tips
