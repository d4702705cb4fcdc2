"""Plurals that are lists, with the language's forms by position."""

import json
from pathlib import Path

import pytest

from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.syntaxes import FRAMEWORKS, named_in
from tests.tracking.modes import InFreshClones, InRepository

DAYS, BEDS = ["%d day ago", "%d days ago"], ["%d entry", "%d entries"]
SOURCE = {"title": "Garden", "days": DAYS, "beds": BEDS}
DNI = ["%d dzień temu", "%d dni temu", "%d dni temu"]


@pytest.mark.parametrize(
    ("lists", "syntax"),
    [
        ([DAYS, BEDS], "plural-lists"),
        ([DAYS, BEDS, ["%d fish", "%d fish"]], "plural-lists"),
        ([DAYS, BEDS, ["Yes", "No"]], "general"),
        ([DAYS, BEDS, ["Dig", "Sow", "Reap"]], "general"),
        ([["At least %d", "At most %d"]], "general"),
        ([["Plant", "Planted"]], "general"),
    ],
)
def test_it_is_decided_for_the_whole_file(lists, syntax):
    data = json.dumps({f"k{n}": items for n, items in enumerate(lists)}).encode()
    assert read_document(data, ReadOptions("en.json")).syntax.name == syntax


def test_a_go_module_makes_them_go_s():
    options = ReadOptions(
        "en.json", settings={FRAMEWORKS: " ".join(named_in("go.mod", "module beds\n"))}
    )
    assert read_document(json.dumps({"k": DAYS}).encode(), options).syntax.name == "go-lists"


@pytest.mark.parametrize(("locale", "forms"), [("pl", 3), ("ja", 1), ("ar", 6)])
def test_a_language_gets_its_own_forms(mode, locale, forms):
    mode.start("en.json", "{locale}.json", {"en.json": SOURCE}, locale)
    days = json.loads(mode.read())["days"]
    assert len(days) == forms and "%d" in days[-1]
    before = mode.read()
    assert mode.translate(prune=True) == [] and mode.read() == before


def test_a_person_s_forms_are_checked_by_their_language(repository):
    arabic = ["لا شيء", "يوم واحد", "يومان", "%d أيام", "%d يومًا", "%d يوم"]
    files = {"en.json": SOURCE, "ar.json": {"days": arabic}}
    repository.start("en.json", "{locale}.json", files, "ar")
    assert repository.tabloc("check").status == 0
    repository.write({"ar.json": {"days": arabic[4:]}})
    assert "Arabic needs 6 plural forms" in repository.tabloc("check").out


def as_items(mode, locale, theirs):
    """As the first release read them."""
    mode.set_up = lambda: mode.write({"tabloc.toml": f'locales = ["{locale}"]\n{rule}'})
    rule = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\nsyntax = "general"\n'
    mode.start("en.json", "{locale}.json", {"en.json": SOURCE, f"{locale}.json": theirs}, locale)
    mode.edit("tabloc.toml", 'syntax = "general"\n', "")


@pytest.mark.parametrize("kind", [InRepository, InFreshClones])
def test_items_keep_their_makers(begin, kind):
    mode = begin(kind)
    as_items(mode, "de", {"days": ["Vor %d Tag"]})
    before = mode.read()
    assert mode.translate() == [] and mode.read() == before
    assert "days.0" not in Path("tabloc.lock").read_text()
    mode.edit("en.json", "%d entr", "%d new entr")
    mode.edit("en.json", " ago", " back")
    sent = mode.translate()
    assert len(sent) == 2 and all("new entr" in text for text in sent)
    assert json.loads(mode.read())["days"] == json.loads(before)["days"]
    assert mode.states()["days"] == "review"


@pytest.mark.parametrize("kind", [InRepository, InFreshClones])
def test_only_a_machine_s_list_with_too_few_forms_is_made_again(begin, kind):
    mode = begin(kind)
    as_items(mode, "pl", {"days": DNI})
    assert all("entr" in text for text in mode.translate())
    written = json.loads(mode.read())
    assert written["days"] == DNI and len(written["beds"]) == 3
    assert mode.tabloc("status", "--frozen").status == 0


def test_targets_that_no_file_holds_are_kept(repository):
    as_items(repository, "de", {"days": ["Vor %d Tag", "Vor %d Tagen"]})
    before = json.loads(repository.read())
    Path("de.json").unlink()
    assert repository.translate() == []
    assert json.loads(repository.read()) == before
