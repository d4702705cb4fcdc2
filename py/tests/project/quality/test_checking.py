import asyncio
import json
from dataclasses import replace

import pytest

from tabloc.checks.base import Check, Flaw
from tabloc.checks.registry import CHECKS
from tabloc.errors import TablocError
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import confirm_rows, save_edit
from tabloc.project.project import Project
from tabloc.project.quality.checking import paused
from tabloc.project.quality.findings import findings_at, fix_finding, version_of, waive_finding
from tabloc.project.runs.progress import Progress
from tabloc.project.runs.running import run
from tabloc.project.terms import change_terms
from tabloc.providers.base import ProviderSettings
from tabloc.store.findings import count_findings, open_findings, rows_flagged_by, rows_with_findings
from tabloc.store.overlays import FINDINGS
from tabloc.terms.glossary import Rule, Term
from tabloc.ui.features.projects.flow_text import typed_flow
from tests.support import add, downloads, edit, rows, states, until

EN = {"hi": "Hello {name}", "save": "Save your work.", "account": "Open your account"}
DE = {"hi": "Hallo {name}", "save": "Sichere deine Arbeit.", "account": "Öffne dein Konto"}
NO_ACCOUNT = Term(Rule.FORBIDDEN, "account", "Account", "de")


@pytest.fixture
def seen(monkeypatch):
    """Adds a check that flags every text, and lists the keys that it is asked about."""
    keys = []

    def note(text):
        keys.append(text.block.id)
        return Flaw("Seen.")

    monkeypatch.setitem(CHECKS, "seen", Check("seen", "Seen", on_text=note))
    return keys


async def flagged(project, locale="de"):
    found = open_findings(project.database, locale)
    by_key = await rows(project, locale)
    return {key: [f.check for f in found[row.id]] for key, row in by_key.items() if row.id in found}


async def decide(decision, project, key, check, **options):
    row = (await rows(project))[key]
    await decision(project, "de", row.id, version_of(row), check, **options)


async def exported(project):
    return json.loads((await downloads(project))["de.json"])


async def test_adopted_texts_are_checked_in_each_language(project):
    broken = DE | {"hi": "Hallo {Name}", "save": "Sichere  es."}
    await add(project, {"en.json": EN, "de.json": broken, "fr.json": {"hi": "Salut {name} "}})
    assert await flagged(project) == {"hi": ["placeholders"], "save": ["double-space"]}
    assert await flagged(project, "fr") == {"hi": ["trailing-space"]}
    counts = {("placeholders", "error"): 1, ("double-space", "warning"): 1}
    assert count_findings(project.database, "de") == counts
    row = (await rows(project))["hi"]
    assert rows_with_findings(project.database, "de", "error") == {row.id}
    overlay = project.store.begin().get_overlay(FINDINGS, row.block.key)
    assert [finding["locale"] for finding in overlay["findings"]] == ["de", "fr"]


async def test_only_what_changed_is_checked_again(project, translate, seen):
    async def checked_by(work):
        seen.clear()
        await work
        return sorted(seen)

    await add(project, {"en.json": EN})
    assert await checked_by(translate()) == ["account", "hi", "save"]
    assert (await flagged(project)).keys() == EN.keys()
    assert await checked_by(translate()) == []
    assert await checked_by(edit(project, "save", "Sichere es.")) == ["save"]
    assert await checked_by(add(project, {"en.json": EN | {"save": "Save it?"}})) == ["save"]
    assert (await flagged(project))["save"] == ["end-punctuation", "seen"]
    assert await checked_by(change_terms(project, [NO_ACCOUNT])) == ["account"]
    await edit(project, "save", "")
    assert "save" not in await flagged(project)


async def test_pseudo_text_is_not_checked(project, translate, seen):
    await configure(project, provider=ProviderSettings("pseudo"))
    await add(project, {"en.json": EN})
    await translate()
    assert set((await states(project)).values()) == {"pseudo"}
    assert seen == []


async def test_a_stopped_run_leaves_nothing_unchecked(project, access, seen):
    await configure(project, concurrency=1)
    await add(project, {"en.json": {f"k{n}": f"Text number {n}" for n in range(900)}})
    progress = Progress()
    running = asyncio.create_task(run(project, access, progress=progress))
    await until(lambda: progress.done > 110)
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    done = [key for key, state in (await states(project)).items() if state == "machine"]
    assert 110 < len(done) < 900
    assert sorted(seen) == sorted(done) == sorted(await flagged(project))


async def test_checks_that_a_crash_cut_short_are_made_later(project, disk):
    with paused(project):
        await add(project, {"en.json": EN, "de.json": DE | {"hi": "Hallo"}})
    survivor = await Project.open(disk.crash().tab())
    assert await flagged(survivor) == {}
    await edit(survivor, "save", "Sichere es.")
    assert await flagged(survivor) == {"hi": ["placeholders"]}


async def test_a_dismissal_lasts_until_either_text_changes(project, disk):
    await add(project, {"en.json": EN, "de.json": DE | {"save": "Sichere es"}})
    await decide(waive_finding, project, "save", "end-punctuation")
    project = await Project.open(disk.crash().tab())
    await confirm_rows(project, "de", [(await rows(project))["save"].id])
    assert await flagged(project) == {}
    assert [f.waived for f in findings_at(project, (await rows(project))["save"])] == [True]

    await edit(project, "save", "Sichere alles")
    assert await flagged(project) == {"save": ["end-punctuation"]}
    await decide(waive_finding, project, "save", "end-punctuation")
    await add(project, {"en.json": EN | {"save": "Save all work."}})
    assert await flagged(project) == {"save": ["end-punctuation"]}


async def test_a_decision_does_not_fall_on_a_later_text(project):
    await add(project, {"en.json": EN, "de.json": DE | {"save": "Sichere es"}})
    row = (await rows(project))["save"]
    await edit(project, "save", "Sichere alles")
    with pytest.raises(TablocError, match="has changed"):
        await waive_finding(project, "de", row.id, version_of(row), "end-punctuation")


async def test_a_fix_does_not_pass_an_outdated_text_as_current(project):
    await add(project, {"en.json": EN, "de.json": DE | {"save": "Sichere  es."}})
    await add(project, {"en.json": EN | {"save": "Delete your work."}})
    await decide(fix_finding, project, "save", "double-space")
    assert (await states(project))["save"] == "review"


async def test_a_fix_releases_a_text_that_was_a_draft_for_its_error(project):
    await add(project, {"en.json": EN, "de.json": DE})
    row = (await rows(project))["hi"]
    await save_edit(project, "de", row.id, [("Tag, ", replace(row.block.source[1], data="{Nam}"))])
    assert (await states(project))["hi"] == "draft"
    await decide(fix_finding, project, "hi", "placeholders")
    assert (await exported(project))["hi"] == "Tag, {name}"


async def test_repeats_are_compared_and_fixed(project):
    source = dict.fromkeys("abc", "Sign in")
    await add(project, {"en.json": source, "de.json": dict.fromkeys("abc", "Anmelden")})
    await edit(project, "c", "Einloggen")
    assert await flagged(project) == {"c": ["inconsistent"]}
    await edit(project, "b", "Einloggen")
    assert await flagged(project) == {"a": ["inconsistent"]}
    await decide(fix_finding, project, "a", "inconsistent")
    assert spelled((await rows(project))["a"].target.runs) == "Einloggen"
    assert await flagged(project) == {}
    await edit(project, "b", "Anmelden")
    await add(project, {"en.json": {"b": "Sign in"}})
    assert await flagged(project) == {}


@pytest.mark.parametrize(
    ("key", "text", "check"),
    [("hi", "Hallo du", "placeholders"), ("account", "Öffne deinen Account", "forbidden-term")],
)
async def test_an_error_holds_new_text_back_until_it_is_overridden(project, key, text, check):
    await add(project, {"en.json": EN, "de.json": DE})
    await change_terms(project, [NO_ACCOUNT])
    await edit(project, key, text)
    assert await flagged(project) == {key: [check]}
    assert await exported(project) == DE
    await decide(waive_finding, project, key, check)
    await decide(waive_finding, project, key, check, waived=False)
    assert await exported(project) == DE
    await decide(waive_finding, project, key, check)
    assert await exported(project) == DE | {key: text}
    assert await confirm_rows(project, "de", [(await rows(project))[key].id]) == 1
    assert (await states(project))[key] == "confirmed"
    await edit(project, key, text + " da")
    assert await exported(project) == DE | {key: text}


async def test_an_error_never_removes_what_the_file_holds(project):
    held = DE | {"hi": "Hallo", "account": "Dein Account"}
    await add(project, {"en.json": EN, "de.json": held})
    await change_terms(project, [NO_ACCOUNT])
    assert await flagged(project) == {"hi": ["placeholders"], "account": ["forbidden-term"]}
    assert await exported(project) == held
    await change_terms(project, remove=[NO_ACCOUNT])
    assert await flagged(project) == {"hi": ["placeholders"]}


@pytest.mark.parametrize("name", ["en.json", "en.md"])
async def test_nor_what_an_earlier_download_held(project, translate, name):
    await add(project, {name: EN if name == "en.json" else "Open your account\n"})
    await translate()
    before = await downloads(project)
    target = list((await rows(project)).values())[-1].target
    await change_terms(project, [Term(Rule.FORBIDDEN, "", spelled(target.runs).split()[-1])])
    assert ["forbidden-term"] in [found[:1] for found in (await flagged(project)).values()]
    assert await downloads(project) == before


async def test_markup_that_would_break_the_file_cannot_be_overridden(project):
    android = '<resources><string name="a">Be <b>bold</b> now</string></resources>'
    await add(project, {"values/strings.xml": android})
    row = (await rows(project))["a"]
    await save_edit(project, "de", row.id, [("Sei ", row.block.source[1], "mutig")])
    with pytest.raises(TablocError, match="cannot be overridden"):
        await decide(waive_finding, project, "a", "tags")
    await edit(project, "a", "Sei mutig")
    assert ">Sei mutig<" in (await downloads(project))["values-de/strings.xml"]


async def test_saving_an_edit_reads_no_more_in_a_larger_project(project):
    async def steps_of_an_edit(size):
        files = {
            f"{code}.json": {f"k{n}": f"Text {code} {n}" for n in range(size)}
            for code in ("en", "de")
        }
        await add(project, files)
        row = (await rows(project))["k1"]
        await save_edit(project, "de", row.id, [("Zuerst 1",)])
        steps = []
        project.database.connection.set_progress_handler(lambda: steps.append(1), 10)
        await save_edit(project, "de", row.id, [("Zwei  Leerzeichen 1",)])
        project.database.connection.set_progress_handler(None, 0)
        (finding,) = open_findings(project.database, "de", [row.id])[row.id]
        assert finding.check == "double-space"
        return len(steps)

    small = await steps_of_an_edit(10)
    assert await steps_of_an_edit(1000) < 2 * small


async def test_an_edit_during_a_job_is_checked_at_once(project):
    await add(project, {"en.json": EN})
    with project.database.job():
        await edit(project, "save", "Sichere  es.")
        assert await flagged(project) == {"save": ["double-space"]}
        await edit(project, "save", "")
        assert rows_flagged_by(project.database, "de", {"double-space"}) == set()


async def test_a_finding_follows_what_other_languages_show(project):
    source = {"full": "A bed takes {max} plants"}
    await add(project, {"en.json": source, "de.json": {"full": "Ein Beet fasst nicht mehr"}})
    assert await flagged(project) == {"full": ["placeholders"]}
    await add(project, {"it.json": {"full": "Una aiuola non ne tiene altre"}})
    assert await flagged(project) == await flagged(project, "it") == {"full": ["outdated"]}
    row = (await rows(project, "it"))["full"]
    await save_edit(project, "it", row.id, [row.block.source])
    assert await flagged(project) == {"full": ["placeholders"]}


async def test_so_it_does_with_the_warning_switched_off(project):
    await configure(project, flow=typed_flow('checks skip=["outdated"]'))
    files = {
        "en.json": {"full": "A bed takes {max} plants"},
        "de.json": {"full": "Ein Beet fasst nicht mehr"},
        "it.json": {"full": "Una aiuola non ne tiene altre"},
    }
    await add(project, files)
    assert await flagged(project) == {}
    row = (await rows(project, "it"))["full"]
    await save_edit(project, "it", row.id, [row.block.source])
    assert await flagged(project) == {"full": ["placeholders"]}
