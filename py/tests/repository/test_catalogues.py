"""gettext with no template, where the extractor is run for one language at a time."""

from dataclasses import replace

import polib

SOURCE = "locale/en/LC_MESSAGES/django.po"


def path(code):
    return SOURCE.replace("/en/", f"/{code}/")


def catalogue(code, year, texts):
    header = f"POT-Creation-Date: {year}-01-01 10:00+0000\\nLanguage: {code}\\n"
    header += "Content-Type: text/plain; charset=UTF-8\\n"
    entries = (f'#: shed.py:1\nmsgid "{key}"\nmsgstr "{text}"\n' for key, text in texts.items())
    return {path(code): "\n".join([f'msgid ""\nmsgstr "{header}"\n', *entries])}


def german(repo):
    entries = polib.pofile(str(repo.root / path("de")))
    return {e.msgid: e.msgstr for e in entries if not e.obsolete}, entries.obsolete_entries()


async def test_the_newest_catalogue_is_followed_from_week_to_week(repo, next_week):
    old = catalogue("en", 2021, {"Open the shed": "", "Long gone": ""})
    people = {"Open the shed": "Öffnen", "Lock the door": "Abschließen"}
    await repo.start(old | catalogue("de", 2024, people | {"Paint the fence": ""}))
    assert repo.server.texts == ["Paint the fence"]
    assert await repo.update(prune=True) == []
    first, _ = german(repo)
    assert first == people | {"Paint the fence": first["Paint the fence"]}

    await next_week()
    live = dict.fromkeys(["Open the shed", "Paint the fence", "Water every tomato"], "")
    repo.write(catalogue("fr", 2025, live))
    assert await repo.update(prune=True) == ["Water every tomato"]
    now, obsolete = german(repo)
    assert (list(now), [e.msgstr for e in obsolete]) == (list(live), ["Abschließen"])
    assert repo.stored("Open the shed")[1].by_person
    assert not repo.stored("Paint the fence")[1].by_person

    await next_week()
    repo.config = replace(repo.config, locales=("de", "it"))
    assert await repo.update(prune=True) == sorted(live)
    assert (await repo.update(prune=True), repo.written) == ([], [])
    assert german(repo)[0] == now
    assert (repo.root / SOURCE).read_text() == old[SOURCE]


async def test_a_source_that_is_a_translation_too_follows_a_newer_one(repo):
    files = catalogue("de", 2024, {"Open the shed": "Öffnen", "Long gone": "Weg"})
    await repo.start(files | catalogue("fr", 2025, {"Open the shed": "", "Water every tomato": ""}))
    assert repo.server.texts == ["Water every tomato"]
    assert await repo.update(prune=True) == []
    now, obsolete = german(repo)
    assert list(now) == ["Open the shed", "Water every tomato"]
    assert (now["Open the shed"], [e.msgstr for e in obsolete]) == ("Öffnen", ["Weg"])
    assert await repo.undone() == {}


async def test_a_pruned_message_comes_back_live_and_free(repo, next_week):
    both = {"Open the shed": "", "Paint the fence": ""}
    await repo.start(catalogue("en", 2021, both) | catalogue("de", 2021, both))
    before = german(repo)
    repo.write(catalogue("en", 2022, {"Open the shed": ""}))
    await repo.update(prune=True)
    assert len(german(repo)[1]) == 1
    await next_week()
    repo.write(catalogue("en", 2023, both))
    assert await repo.update() == []
    assert german(repo) == before
