import json
import random
from pathlib import Path

import pytest

from tabloc.hints.usages import keys_named
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import set_excluded
from tabloc.project.runs.planning import make_plan, request_preview
from tabloc.project.terms import change_terms
from tabloc.providers import counts
from tabloc.providers.base import ProviderSettings
from tabloc.terms.glossary import Rule, Term
from tests.support import add, downloads, edit, rows

SOURCE = {
    "playlist.delete": "Delete the playlist {name}",
    "playlist.share": "Share this playlist with {friend} now",
    "weather": "Sunny weather",
}
GERMAN = {"playlist.delete": "Wiedergabeliste {name} löschen", "weather": "Sonniges Wetter"}
EXAMPLE = ["Delete the playlist <1/>", "Wiedergabeliste <1/> löschen"]


async def planned(project):
    """All that the plan would send."""
    plan = await make_plan(project)
    return "".join(request_preview(one.provider, b) for one in plan.locales for b in one.batches)


async def test_a_text_goes_with_examples_and_its_place(project, translate, server):
    await add(project, {"en.json": SOURCE, "de.json": GERMAN})
    await change_terms(project, [Term(Rule.REQUIRED, "playlist", "Liste", "de", "Of songs")])
    preview = await planned(project)
    await translate()
    (call,) = server.calls
    assert call.hints == {
        "file": "en.json",
        "examples": [EXAMPLE, ["Sunny weather", "Sonniges Wetter"]],
    }
    (item,) = call.items
    assert (item["key"], item["codes"]) == ("playlist.share", {"1": "{friend}"})
    assert item["term_notes"] == {"playlist": "Of songs"}
    assert json.loads(preview.partition("\n")[2]) == call.body
    recorded = project.journal.records()[0].fields["metadata"]
    assert str((await rows(project))["playlist.delete"].id) in recorded["examples"]
    assert "Wiedergabeliste" not in json.dumps(recorded)


async def test_hints_are_priced_can_be_turned_off_and_never_cost_a_payment(project, translate):
    await add(project, {"en.json": SOURCE, "de.json": GERMAN})
    hinted = (await make_plan(project)).locales[0].usage.input_tokens
    await configure(project, hints=False)
    assert (await make_plan(project)).locales[0].usage.input_tokens < hinted
    bare = await planned(project)
    assert not any(word in bare for word in ("examples", "en.json", "friend"))
    assert await translate()
    await configure(project, hints=True)
    await edit(project, "playlist.delete", "Weg mit {name}")
    await add(project, {"other/en.json": {"again": SOURCE["playlist.share"]}})
    assert await translate() == []


@pytest.mark.parametrize("how", ["ignored", "excluded", "stale", "draft", "broken", "removed"])
async def test_what_is_withheld_or_unsound_is_no_example(project, how):
    await add(project, {"en.json": SOURCE, "de.json": GERMAN})
    assert "Wiedergabeliste" in await planned(project)
    key = "playlist.delete"
    if how == "ignored":
        await configure(project, ignore=("*.delete",))
    elif how == "excluded":
        await set_excluded(project, [(await rows(project))[key].id], excluded=True)
    elif how == "stale":
        await add(project, {"en.json": SOURCE | {key: "Erase the playlist {name}"}})
    elif how == "draft":
        await edit(project, key, "Wiedergabeliste")
        assert (await rows(project))[key].state.value == "draft"
    elif how == "broken":
        await add(project, {"de.json": GERMAN | {key: "Wiedergabeliste {nom} löschen"}})
    else:
        await add(project, {"en.json": {k: text for k, text in SOURCE.items() if k != key}})
    sent = await planned(project)
    assert "Share this" in sent
    assert "Wiedergabeliste" not in sent and "the playlist" not in sent


async def test_machine_texts_keep_a_new_language_consistent(project, translate, server, llm):
    await add(project, {"en.json": SOURCE})
    await translate()
    await add(project, {"en.json": SOURCE | {"new": "Rename the playlist"}})
    await translate()
    assert EXAMPLE[0] in dict(server.calls[0].hints["machine_examples"])
    await configure(project, provider=llm(tone="formal"))
    await translate()
    assert "machine_examples" not in server.calls[0].hints


async def test_a_reworded_source_brings_its_earlier_translation(project, translate, server):
    await add(project, {"en.json": {"a": "Delete the song"}})
    await translate()
    old = json.loads((await downloads(project))["de.json"])["a"]
    await add(project, {"en.json": {"a": "Delete the old song"}})
    await translate()
    assert server.calls[0].items[0]["earlier"] == {"source": "Delete the song", "target": old}


async def test_prose_has_its_heading_and_the_text_around_unless_excluded(
    project, translate, server
):
    page = "# Setting up\n\nFirst comes this.\n\n{}\n\nThe secret is here.\n"
    await add(project, {"page.md": page.format("Then comes that.")})
    await set_excluded(project, [[*(await rows(project)).values()][-1].id], excluded=True)
    await translate()
    await add(project, {"page.md": page.format("Then comes that one.")})
    await translate()
    (item,) = server.calls[0].items
    assert (item["heading"], item["before"]) == ("Setting up", "First comes this.")
    assert "secret" not in json.dumps(server.calls[0].body)


async def test_scattered_texts_fill_their_calls_within_three_times_the_input(
    project, translate, server
):
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefgh", k=6)) for _ in range(300)]
    source = {f"screen.part.k{n}": " ".join(chance.sample(words, 6)) for n in range(1800)}
    done = {key: text.upper() for n, (key, text) in enumerate(source.items()) if n % 30}
    await add(project, {"en.json": source, "de.json": done})
    await translate()
    hinted = sorted(server.calls, key=lambda call: len(call.items))
    assert [len(call.items) for call in hinted] == [20, 40]
    assert all(len(dict(c.hints["examples"])) == len(c.hints["examples"]) > 20 for c in hinted)
    await configure(project, hints=False)
    await translate(again=True)
    for call, bare in zip(hinted, sorted(server.calls, key=lambda c: len(c.items)), strict=True):
        assert 2 * bare.input_tokens < call.input_tokens <= 3 * bare.input_tokens


async def test_a_service_gets_a_sample_number_for_each_form(project, translate, server):
    deepl = ProviderSettings("deepl", base_url=server.base_url("deepl"))
    await configure(project, provider=deepl, locales=("pl",))
    plural = "{n, plural, one {# file} other {# files}}"
    await add(project, {"en.json": {"title": "Your folder", "files": plural}})
    assert await translate() == ["1 file", "1.5 files", "2 files", "5 files", "Your folder"]
    assert "Your folder" in server.calls[0].body["context"]
    written = json.loads((await downloads(project))["pl.json"])["files"]
    assert written.count("#") == 4 and not set("125") & set(written)


@pytest.mark.parametrize(
    ("number", "answer", "restored"),
    [
        ("2", "<2>2 pliki</2> z 12", "<2><1/> pliki</2> z 12"),
        ("3", "٣ ملفات", "<1/> ملفات"),
        ("0.1", "0,1 pliku", "<1/> pliku"),
        ("1000000", "1 000 000 de fichiers", "<1/> de fichiers"),
        ("2", "Windows 10 2 pliki", "Windows 10 <1/> pliki"),
        ("2", "2 z 2", "2 z 2"),
    ],
)
def test_the_count_takes_the_place_of_its_sample(number, answer, restored):
    assert counts.with_count(answer, (1, number)) == restored


def test_a_key_is_found_in_quotes_or_as_a_resource():
    code = "t('a.b')\nuser.title = 1\nsetText(R.string.title)\nt(`ns:c`)\n"
    assert [key for key, _ in keys_named(code, {"a.b", "title", "c"})] == ["a.b", "title", "c"]


def test_lines_of_code_go_only_under_context(tabloc):
    Path("src").mkdir()
    Path("src/app.js").write_text("button.label = t('playlist.share')\nconst other = 1\n")
    Path("src/.env").write_text("SECRET='playlist.share'\n")
    Path("en.json").write_text(json.dumps(SOURCE))
    config = 'locales = ["de"]\n[provider]\nname = "openai"\n'
    config += '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'
    Path("tabloc.toml").write_text(config)
    assert "button.label" not in tabloc("translate", "--show-requests").out
    Path("tabloc.toml").write_text('context = ["src/**"]\n' + config)
    sent = tabloc("translate", "--show-requests").out
    assert "button.label" in sent and "const other" not in sent and "SECRET" not in sent
    assert "button.label" not in tabloc("translate", "--show-requests", "--no-hints").out


def test_a_loose_file_gets_nothing_from_another_command(tabloc, server):
    flags = ("--to", "de", "--provider", "openai", "--model", "m", "--base-url", server.base_url())
    Path("private.txt").write_text("The merger is planned for May.\n")
    Path("public.txt").write_text("The party is planned for June.\n")
    assert tabloc("translate", "private.txt", *flags).status == 0
    assert tabloc("translate", "public.txt", *flags).status == 0
    assert "merger" not in json.dumps(server.calls[-1].body)
