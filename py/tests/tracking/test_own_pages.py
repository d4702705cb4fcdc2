"""Pages that people translated before Tabloc came."""

from pathlib import Path

import pytest

from tabloc.alignment.aligning import original_of
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.tracking.pairing import pair_texts

PAGE = "docs/en/soil.md"
DIG = "Dig the compost in, about 20 cm deep, before the first frost arrives."
WATER = "Water it."
SOURCE = f"""---
title: Soil
---

# Good soil

{DIG}

```sh
# measure it
soil --ph
```

## Tools

- A spade
- A [rake](/en/rake) with 14 teeth

Read `soil.toml` for the 3 settings that decide how often the beds are turned over in spring.

{WATER}
"""
NOTE = "> Anmerkung der Übersetzerin: Bei uns ist das anders geregelt, fragt lieber nach.\n\n"
THEIRS = f"""---
title: 'Boden'
translator: Ana
---

# Guter Boden {{#good-soil}}

Den Kompost etwa 20 cm tief untergraben,
bevor der erste Frost kommt.

```sh
# messen
soil --ph
```

## Geräte

{NOTE}* Ein Spaten
* Ein [Rechen](/de/rechen) mit 14 Zinken

In `soil.toml` stehen die 3 Einstellungen dazu, wie oft die Beete im Frühling umgegraben werden.

Gießen.
"""
UNLIKE = "Diese Seite fasst nur zusammen.\n"
NEW = "Wear gloves."


def start(mode, theirs=THEIRS):
    return mode.start(PAGE, "docs/{locale}/soil.md", {PAGE: SOURCE, "docs/de/soil.md": theirs})


def frozen(mode):
    return mode.tabloc("status", "--frozen").status


@pytest.mark.parametrize("theirs", [THEIRS, "\ufeff" + THEIRS.replace("\n", "\r\n").rstrip()])
def test_a_page_is_adopted_for_nothing_and_keeps_every_byte(mode, theirs):
    assert start(mode, theirs) == [] == mode.translate()
    assert Path(mode.target).read_bytes() == theirs.encode()
    assert set(mode.states().values()) == {"human"}


@pytest.mark.parametrize(
    ("after", "added", "their_after"),
    [
        (DIG, "\n\n{}", "Frost kommt."),
        ("--ph\n```", "\n\n{}", "--ph\n```"),
        (WATER, "\n\n## {}", "Gießen."),
    ],
)
def test_a_new_text_comes_and_goes_and_nothing_else_changes(mode, after, added, their_after):
    start(mode)
    mode.edit(PAGE, after, after + added.format(NEW))
    assert mode.translate() == [NEW] and mode.translate() == []
    grown = THEIRS.replace(their_after, their_after + added.format(mode.machine(NEW)))
    assert mode.read() == grown
    mode.edit(PAGE, NEW, "Wear thick gloves.")
    assert mode.translate() == ["Wear thick gloves."]
    assert mode.read() == grown.replace(mode.machine(NEW), mode.machine("Wear thick gloves."))
    mode.write({PAGE: SOURCE})
    assert mode.translate() == [] and mode.read() == THEIRS


def test_a_new_item_joins_their_list(mode):
    start(mode)
    mode.edit(PAGE, "- A spade\n", f"- A spade\n- {NEW}\n")
    mode.translate()
    assert mode.read() == THEIRS.replace("Spaten\n", f"Spaten\n* {mode.machine(NEW)}\n")


def test_a_reworded_source_leaves_their_text_for_review(mode):
    start(mode)
    mode.edit(PAGE, "Dig the", "Never dig the")
    assert mode.translate() == [] and mode.read() == THEIRS
    assert list(mode.states().values()).count("review") == 1


def test_a_missing_section_is_added_with_its_code(mode):
    section = "\n## Later\n\n```\nsoil --rest\n```\n"
    mode.start(PAGE, "docs/{locale}/soil.md", {PAGE: SOURCE + section, "docs/de/soil.md": THEIRS})
    assert mode.read() == THEIRS + section.replace("Later", mode.machine("Later"))


def test_what_a_person_adds_to_both_is_paired(mode):
    start(mode)
    mode.edit(PAGE, DIG, f"{DIG}\n\nWait 12 days.")
    mode.edit(mode.target, "Frost kommt.", "Frost kommt.\n\n12 Tage warten.")
    edited = mode.read()
    assert mode.translate() == [] and mode.read() == edited
    assert set(mode.states().values()) == {"human"}


def test_their_paragraph_goes_only_when_pruned(mode):
    start(mode)
    mode.edit(PAGE, f"\n{WATER}\n", "")
    assert mode.translate() == [] and mode.read() == THEIRS
    mode.translate(prune=True)
    assert mode.read() == THEIRS.replace("\nGießen.\n", "")


@pytest.mark.parametrize("theirs", [THEIRS, UNLIKE])
@pytest.mark.parametrize("change", [("Dig the", "Never dig the"), ("--ph", "--acid")])
def test_any_change_to_the_source_fails_frozen_until_confirmed(repository, theirs, change):
    start(repository, theirs)
    assert frozen(repository) == 0
    repository.edit(PAGE, *change)
    assert frozen(repository) == 1
    assert repository.translate() == [] and frozen(repository) == 1
    assert repository.command("--confirm", repository.target).status == 0
    assert frozen(repository) == 0 and repository.read() == theirs


def test_a_page_of_one_paragraph_is_paired(cli):
    ours, theirs = "Plan 3 beds, and water them\n", "Plane 3 Beete und gieße sie\n"
    assert cli.start("en/a.txt", "{locale}/a.txt", {"en/a.txt": ours, "de/a.txt": theirs}) == []
    assert cli.ran.status == 0 and "a.txt: it" not in cli.ran.out
    cli.edit("de/a.txt", "gieße", "wässere")
    assert cli.translate() == [] and cli.ran.status == 0
    cli.edit("en/a.txt", "water them", "weed them")
    assert cli.translate() == [] and "wässere" in cli.read()
    assert list(cli.states().values()) == ["review"]


def test_a_plain_text_gets_a_new_paragraph_in_its_place(cli):
    ours = "Plan 3 beds.\n\nWater them on 14 days of each month,\nor more.\n"
    theirs = "Plane 3 Beete.\r\n\r\nGieße sie an 14 Tagen im Monat oder öfter.\r\n"
    assert cli.start("en/a.txt", "{locale}/a.txt", {"en/a.txt": ours, "de/a.txt": theirs}) == []
    cli.edit("en/a.txt", "Water", f"{NEW}\n\nWater")
    assert cli.translate() == [NEW]
    expected = theirs.replace("Gieße", f"{cli.machine(NEW)}\r\n\r\nGieße")
    assert Path(cli.target).read_bytes().decode() == expected


def test_one_paragraph_that_is_unlike_its_source_is_not(repository):
    files = {"en/a.txt": "Plan 3 beds of 20 by 40 cm\n", "de/a.txt": "Kommt bald!\n"}
    repository.start("en/a.txt", "{locale}/a.txt", files)
    assert "de/a.txt: too few of its texts agree" in repository.ran.out


def test_an_unpaired_page_is_listed_and_settled_by_updating_it(repository):
    start(repository, UNLIKE)
    for ran in (repository.ran, repository.tabloc("init"), repository.tabloc("status")):
        assert "docs/de/soil.md: it has too few texts" in ran.out
    repository.edit(PAGE, "Dig the", "Never dig the")
    repository.edit(repository.target, "nur", "bloß")
    repository.translate()
    assert frozen(repository) == 0


@pytest.mark.parametrize("theirs", [THEIRS, UNLIKE])
def test_a_page_is_replaced_only_when_named(cli, theirs):
    start(cli, theirs)
    assert f"1 page:\n  {cli.target}" in cli.command("--redo", cli.target, "--dry-run").out
    assert cli.read() == theirs
    assert cli.command("--redo", cli.target).status == 0
    assert cli.machine(DIG) in cli.read() and "# measure it" in cli.read()

    async def original(project):
        return original_of(project, project.files.at(cli.target).id)

    assert cli.in_project(original) == (cli.target, theirs.encode())
    assert cli.translate() == [] and cli.ran.status == 0


@pytest.mark.parametrize(
    "change",
    [("--ph", "--acid"), (f"\n{WATER}\n", ""), ("# Good soil\n\n" + DIG, DIG + "\n\n# Good soil")],
)
def test_a_generated_page_fails_frozen_though_no_text_is_missing(repository, change):
    repository.start(PAGE, "docs/{locale}/soil.md", {PAGE: SOURCE})
    repository.edit(PAGE, *change)
    assert frozen(repository) == 1
    assert repository.translate() == [] and frozen(repository) == 0


def test_an_untranslated_copy_keeps_its_own_front_matter(mode):
    copy = SOURCE.replace("title: Soil", "title: Soil\nslug: boden")
    assert start(mode, copy) == [] and mode.read() == copy


def test_a_text_with_other_codes_and_numbers_is_only_a_draft(mode):
    theirs = THEIRS.replace("`soil.toml` stehen die 3", "`a.ini` und `b.ini` stehen 7 oder 8")
    assert start(mode, theirs) == [] and mode.read() == theirs
    assert [text[:4] for text, state in mode.states().items() if state != "human"] == ["Read"]


@pytest.mark.parametrize(
    ("one", "other", "eins", "zwei"),
    [
        ("Ask Ingrid for it.", "Ask Walter for it.", "Frag Ingrid danach.", "Frag Walter danach."),
        (
            'Say "stop" (twice) to it.',
            "Go away. Come back soon.",
            "Sag „halt“ (zweimal) zu ihm.",
            "Geh weg. Kehr bald zurück.",
        ),
    ],
)
def test_swapped_paragraphs_are_paired_crosswise_as_drafts(mode, one, other, eins, zwei):
    source, theirs = f"{SOURCE}\n{one}\n\n{other}\n", f"{THEIRS}\n{zwei}\n\n{eins}\n"
    assert (
        mode.start(PAGE, "docs/{locale}/soil.md", {PAGE: source, "docs/de/soil.md": theirs}) == []
    )
    assert {text for text, state in mode.states().items() if state != "human"} == {one, other}
    assert mode.translate() == [] and mode.read() == theirs
    ours, page = (read_document(text.encode(), ReadOptions(PAGE)) for text in (source, theirs))
    assert pair_texts(ours, page).places[-2:] == [len(ours.blocks) - 1, len(ours.blocks) - 2]


BADGE = "import Badge from '@theme/Badge';"
TABS = "import Tabs from '@theme/Tabs';"
NOTE_JSX = "export const Note = () => <Badge>Don't</Badge>;"
FRONT = "---\nid: soil\n---\n\n"


@pytest.mark.parametrize(
    ("suffix", "ours", "theirs", "gained", "used"),
    [
        ("mdx", f"{TABS}\n{BADGE}\n\n", "", f"{BADGE}\n\n", "Badge"),
        ("mdx", f"{FRONT}{BADGE}\n\n", FRONT, f"{FRONT}{BADGE}\n\n", "Badge"),
        ("mdx", f"{BADGE}\n\n", f"{BADGE}\n\n", f"{BADGE}\n\n", "Badge"),
        ("md", f"{TABS}\n{BADGE}\n\n", f"{TABS}\n\n", f"{TABS}\n{BADGE}\n\n", "Badge"),
        ("mdx", "import { A, B } from 'ui';\n\n", "", "import { B } from 'ui';\n\n", "B"),
        ("mdx", f"{BADGE}\n\n{NOTE_JSX}\n\n", "", f"{BADGE}\n{NOTE_JSX}\n\n", "Note"),
        (
            "md",
            "<script setup>\nimport Badge from './Badge.vue'\n</script>\n\n",
            "",
            "<script setup>\nimport Badge from '../en/Badge.vue'\n</script>\n\n",
            "Badge",
        ),
    ],
)
def test_a_new_text_brings_the_imports_that_it_needs(
    repository, suffix, ours, theirs, gained, used
):
    page, german = f"docs/en/soil.{suffix}", "# Boden\n\nDen Kompost etwa 20 cm tief untergraben.\n"
    source = f"{ours}# Soil\n\nDig the compost in, about 20 cm deep.\n"
    files = {page: source, f"docs/de/soil.{suffix}": theirs + german, "docs/en/Badge.vue": ""}
    assert repository.start(page, f"docs/{{locale}}/soil.{suffix}", files) == []
    assert repository.read() == theirs + german
    repository.write({page: f"{source}\nWear <{used} /> gloves.\n"})
    assert len(repository.translate()) == 1
    head, _, added = repository.read().partition(german)
    assert head == gained and f"<{used} />" in added
    assert repository.translate() == [] and frozen(repository) == 0
