"""What a run does with an answer that the gate refuses."""

import json
from pathlib import Path

import pytest

from tabloc.checks.answers import signs
from tabloc.checks.registry import REVISION
from tabloc.model.runs import spelled
from tabloc.model.states import Need
from tabloc.project.configuring import configure
from tabloc.project.quality import checking
from tabloc.project.quality.refused import accept_answers
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.running import run
from tabloc.providers.base import ProviderSettings
from tests.support import add, downloads, rows, states

TEXT = "The ferry leaves every morning."
GOOD = "Die Fähre legt jeden Morgen ab."
JUNK = f"Here is the translation: {GOOD}"
LIMITED = (
    '<xliff version="1.2"><file source-language="en" original="a" datatype="plaintext"><body>'
    '<trans-unit id="a" maxwidth="6" size-unit="char"><source>Save</source></trans-unit>'
    "</body></file></xliff>"
)


async def test_a_model_is_told_what_was_wrong_and_its_repair_is_saved(project, translate, server):
    told = []

    def answer(item):
        told.append(item.get("correct_your_last_answer"))
        return GOOD if told[-1] else JUNK

    server.answer_item = answer
    await add(project, {"en.json": {"a": TEXT}})
    assert await translate() == [TEXT, TEXT]
    assert told[1]["answer"] == JUNK and "remark" in told[1]["refused_because"]
    assert json.loads((await downloads(project))["de.json"]) == {"a": GOOD}
    assert await translate() == []


async def test_a_long_answer_is_asked_for_on_each_run_until_accepted(project, translate, server):
    server.translate = lambda *_: "Speichern"
    await add(project, {"en.xlf": LIMITED})
    assert await translate() == await translate() == ["Save", "Save"]
    (row,) = (await rows(project)).values()
    assert (row.target, row.refused.text) == (None, "Speichern") and "limit is 6" in row.failure
    assert await accept_answers(project, "de", [row.id]) == 1
    assert "Speichern" in str(await downloads(project))
    assert await translate() == []


async def test_a_service_that_cannot_be_told_is_paid_once(project, translate, server):
    server.translate = lambda *_: JUNK
    await configure(
        project, provider=ProviderSettings("libretranslate", "", server.base_url("libretranslate"))
    )
    await add(project, {"en.json": {"a": TEXT}})
    assert await translate() == [TEXT]
    assert await states(project) == {"a": "failed"}


async def test_junk_that_was_saved_earlier_is_planned_and_never_served(
    project, translate, server, monkeypatch
):
    server.translate = lambda *_: JUNK
    await add(project, {"en.json": {"a": TEXT}})
    with monkeypatch.context() as earlier:
        earlier.setattr(signs, "sign_of_junk", lambda *_: None)
        earlier.setattr(checking, "REVISION", REVISION - 1)
        assert await translate() == [TEXT]
    for _ in ("before the findings are worked out again", "and after"):
        assert (await make_plan(project)).locales[0].needs == {Need.REFUSED: 1}
        assert await translate() == [TEXT, TEXT]
    assert (await rows(project))["a"].refused.text == JUNK
    server.translate = lambda *_: GOOD
    assert await translate() == [TEXT]
    assert json.loads((await downloads(project))["de.json"]) == {"a": GOOD}
    assert (await rows(project))["a"].refused is None


LABELS = {
    "Open": "Ouvrir",
    "Close window": "Fermer la fenêtre",
    "Save changes": "Enregistrer les modifications",
    "New folder": "Nouveau dossier",
    "Recent files": "Fichiers récents",
    "Your settings": "Vos paramètres",
    "Search everywhere": "Rechercher partout",
    "Show tools": "Afficher les outils",
    "Sign out": "Se déconnecter",
    "Your details": "Vos coordonnées",
    "Dark look": "Thème sombre",
    "Try again": "Réessayer",
    "Choose a language": "Choisissez une langue",
    "All members": "Tous les membres",
    "OK": "OK",
}


@pytest.mark.parametrize(
    ("locale", "written"), [("de", {"OK"}), ("ja", {"OK"}), ("fr", set(LABELS))]
)
async def test_labels_in_another_language_are_known_by_their_call(
    project, translate, server, locale, written
):
    server.translate = lambda text, *_: LABELS[text]
    await configure(project, locales=(locale,))
    await add(project, {"en.json": {text: text for text in LABELS}})
    assert len(await translate()) == 2 * len(LABELS) - len(written)
    assert set(json.loads((await downloads(project))[f"{locale}.json"])) == written


@pytest.mark.parametrize(
    ("source", "answers", "written"),
    [
        ("It *does* work.", ["Es geht doch.", "Es geht <1>doch</1>."], "Es geht *doch*."),
        ("It *does* work.", ["Es geht doch."] * 2, "Es geht doch."),
        ("It *does* work.", ["Es geht <1>doch."] * 2, None),
        ("It **does** work.", ["Es geht doch."] * 2, None),
        ("It *does* [work](/a).", ["Es geht doch."] * 2, None),
        ("Run `make` first.", ["Führe zuerst „make“ aus."], "Führe zuerst `make` aus."),
        ("Run `make` first.", ["Führe es zuerst aus."] * 2, None),
        ("Ask [Ada](/a) first.", ["Frag zuerst Ada."], "Frag zuerst [Ada](/a)."),
        ("Ask [Ada](/a) first.", ["Frag Ada, nur Ada."] * 2, None),
    ],
)
async def test_a_lost_code_is_put_back_or_asked_for_and_only_italics_may_go(
    project, translate, server, source, answers, written
):
    left = iter(answers)
    server.translate = lambda *_: next(left)
    await add(project, {"a.md": source})
    assert len(await translate()) == len(answers)
    (row,) = (await rows(project)).values()
    assert (row.target and spelled(row.target.runs)) == written
    if written:
        assert written in str(await downloads(project))
        assert await translate() == []


async def test_a_placeholder_that_the_model_spells_out_is_taken(project, translate, server):
    server.translate = lambda *_: "Hallo {name}!"
    await add(project, {"en.json": {"a": "Hello {name}!"}})
    assert await translate() == ["Hello <1/>!"]
    assert json.loads((await downloads(project))["de.json"]) == {"a": "Hallo {name}!"}


async def test_a_run_counts_its_own_warnings(project, access, server):
    server.translate = lambda text, *_: "Die Fähre  legt ab." if text == TEXT else "Öffnen"
    await add(project, {"en.json": {"a": TEXT, "b": "Open"}})
    assert [(await run(project, access)).tally.warned for _ in range(2)] == [1, 0]


def test_the_command_fails_shows_the_answer_and_can_accept_it(tabloc, server):
    server.translate = lambda *_: JUNK
    Path("en.json").write_text(json.dumps({"a": TEXT}))
    command = ("translate", "en.json", "--to", "de", "--provider", "openai", "--model", "m")
    command += ("--base-url", server.base_url())
    ran = tabloc(*command)
    assert ran.status == 1 and JUNK in ran.err and not Path("de.json").exists()
    assert tabloc(*command, "--accept", "b").status == 2
    assert tabloc(*command, "--accept", "a").status == 0
    assert json.loads(Path("de.json").read_text()) == {"a": JUNK}
    assert len(server.calls) == 2
