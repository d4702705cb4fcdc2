"""lxml plays the colleague's tool."""

import re

import pytest
from lxml import etree

from tabloc.errors import FormatError
from tabloc.handoff.detection import looks_handed_off
from tabloc.handoff.outcomes import UnitOutcome
from tabloc.handoff.receiving import OtherProjectError, take_back
from tabloc.handoff.sending import hand_off
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import confirm_rows
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.project import Project
from tests.support import SharedDisk, add, downloads, edit, rows, states

X = "{urn:oasis:names:tc:xliff:document:1.2}"
APP = {
    "hello": "Hello, {name}",
    "terms": "Read <b>the terms</b> first",
    "save": "Save the file",
    "lines": "First line\nSecond  line",
}
PO = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

#. In the basket
#, c-format
msgid "%d apple"
msgid_plural "%d apples"
msgstr[0] ""
msgstr[1] ""
"""


class Tool:
    def __init__(self, handoff):
        self.root = etree.fromstring(handoff.data)
        self.units = list(self.root.iter(f"{X}trans-unit"))

    def unit(self, name):
        return next(unit for unit in self.units if unit.get("resname") == name)

    def write(self, unit, markup, state="translated"):
        unit = self.unit(unit) if isinstance(unit, str) else unit
        new = etree.fromstring(f'<target xmlns="{X[1:-1]}" state="{state}">{markup}</target>')
        unit.replace(unit.find(f"{X}target"), new)

    def saved(self, encoding="utf-8"):
        return etree.tostring(self.root, encoding=encoding, xml_declaration=True)


async def back(project, tool, **options):
    return await take_back(project, "back.xlf", tool.saved(**options))


async def texts(project):
    return {k: r.target and spelled(r.target.runs) for k, r in (await rows(project)).items()}


@pytest.fixture
async def tool(project):
    await add(project, {"en.json": APP})
    return Tool(await hand_off(project, "de"))


async def test_codes_states_and_origins_travel(project, translate):
    await add(project, {"en.json": APP})
    await translate()
    await edit(project, "save", "Speichern")
    await edit(project, "lines", "Eins\nZwei", confirm=True)
    tool = Tool(await hand_off(project, "de"))

    targets = {unit.get("resname"): unit.find(f"{X}target") for unit in tool.units}
    assert {name: target.get("state") for name, target in targets.items()} == {
        "hello": "needs-review-translation",
        "terms": "needs-review-translation",
        "save": "translated",
        "lines": "signed-off",
    }
    assert targets["hello"].get("state-qualifier") == "mt-suggestion"
    assert targets["hello"].find(f"{X}ph").text == "{name}"
    codes = [(code.tag, code.get("id"), code.text) for code in tool.unit("terms")[0]]
    assert codes == [(f"{X}bpt", "1", "<b>"), (f"{X}ept", "1", "</b>")]
    assert (await hand_off(project, "de", unfinished_only=True)).segments == 2


async def test_plural_forms_are_those_of_the_target_language(project):
    await configure(project, locales=("pl",))
    await add(project, {"app.pot": PO})
    tool = Tool(await hand_off(project, "pl"))
    notes = [[note.text for note in unit.iter(f"{X}note")] for unit in tool.units]
    assert [each[0] for each in notes] == ["In the basket"] * 3
    assert notes[1][1].startswith("Plural form few: 2")

    for unit, word in zip(tool.units, ("jabłko", "jabłka"), strict=False):
        tool.write(unit, f'<x id="1"/> {word}')
    assert (await back(project, tool)).counts == {UnitOutcome.BROKEN: 1}
    tool.write(tool.units[2], '<x id="1"/> jabłek')
    assert (await back(project, tool)).counts == {UnitOutcome.APPLIED: 1}
    (written,) = (await downloads(project)).values()
    assert 'msgstr[1] "%d jabłka"\nmsgstr[2] "%d jabłek"' in written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "ascii"])
@pytest.mark.parametrize(
    "markup",
    [
        'Lies <g id="1">die AGB</g> früh',
        'Lies <bpt id="1">&lt;b></bpt>die AGB<ept id="1">&lt;/b></ept> früh',
        'Lies <bx id="1" rid="a"/>die AGB<ex id="9" rid="a"/> früh',
        '<mrk mtype="x-comment">Lies</mrk> <g id="1"><![CDATA[die AGB]]></g> fr<!-- ? -->üh',
    ],
)
async def test_other_spellings_come_back_the_same(project, tool, markup, encoding):
    tool.write("terms", markup)
    assert looks_handed_off(tool.saved(encoding))
    assert (await back(project, tool, encoding=encoding)).counts[UnitOutcome.APPLIED] == 1
    assert '"Lies <b>die AGB</b> früh"' in (await downloads(project))["de.json"]
    assert (await states(project))["terms"] == "human"


async def test_a_tool_may_segment_a_text(project):
    await add(project, {"en.json": {"two": "It rains. Stay in."}})
    tool = Tool(await hand_off(project, "de"))
    segments = '<mrk mtype="seg" mid="1">{}</mrk>{}<mrk mtype="seg" mid="2">{}</mrk>'
    cut = segments.format("It rains.", " ", "Stay in.")
    tool.unit("two").insert(
        1, etree.fromstring(f'<seg-source xmlns="{X[1:-1]}">{cut}</seg-source>')
    )
    tool.write("two", segments.format("Es regnet.", "", ""))
    assert (await back(project, tool)).counts == {UnitOutcome.BROKEN: 1}
    tool.write("two", segments.format("Es regnet.", "", "Bleib da."))
    await back(project, tool)
    assert await texts(project) == {"two": "Es regnet. Bleib da."}


async def test_an_untouched_machine_text_stays_a_machines(project, translate):
    await add(project, {"en.json": APP})
    await translate()
    tool = Tool(await hand_off(project, "de"))
    for unit in tool.units:
        del unit.attrib["{http://www.w3.org/XML/1998/namespace}space"]
        target = unit.find(f"{X}target")
        target.set("state", "translated")
        target.text, target[:] = re.sub(r"\s+", " ", "".join(target.itertext())), []
    assert (await back(project, tool)).counts == {UnitOutcome.UNCHANGED: 4}
    assert set((await states(project)).values()) == {"machine"}

    tool.unit("save").set("approved", "yes")
    assert (await back(project, tool)).counts[UnitOutcome.SIGNED_OFF] == 1
    assert (await states(project))["save"] == "confirmed"


async def test_a_changed_or_removed_source_is_reported_and_not_applied(project, tool):
    tool.write("save", "Datei speichern")
    tool.write("lines", "Zeilen")
    await add(project, {"en.json": {"hello": APP["hello"], "terms": APP["terms"], "save": "Quit"}})
    report = await back(project, tool)
    assert [(r.outcome, r.label, r.text) for r in report.refusals] == [
        (UnitOutcome.SOURCE_CHANGED, "save", "Datei speichern"),
        (UnitOutcome.GONE, "lines", "Zeilen"),
    ]
    assert not any((await texts(project)).values())


async def test_a_renamed_key_is_followed(project, tool):
    tool.write("save", "Datei speichern")
    await add(project, {"en.json": {k.replace("save", "store"): v for k, v in APP.items()}})
    await back(project, tool)
    assert (await texts(project))["store"] == "Datei speichern"


@pytest.mark.parametrize(
    "markup", ["Hallo", 'Hallo <x id="7"/>', 'Hallo <g id="1">du</g>', 'Hallo <x id="1"/> {extra}']
)
async def test_a_broken_text_is_refused_and_the_rest_taken(project, tool, markup):
    tool.write("hello", markup)
    tool.write("save", "Speichern")
    report = await back(project, tool)
    assert [(r.outcome, r.label) for r in report.refusals] == [(UnitOutcome.BROKEN, "hello")]
    assert {k: v for k, v in (await texts(project)).items() if v} == {"save": "Speichern"}


async def test_a_placeholder_typed_as_text_is_the_placeholder(project, tool):
    tool.write("hello", "Hallo, {name}")
    tool.write("terms", "Lies &lt;b>die AGB&lt;/b>")
    assert (await back(project, tool)).counts[UnitOutcome.APPLIED] == 2
    assert '"Hallo, {name}"' in (await downloads(project))["de.json"]


async def test_an_edit_made_here_meanwhile_is_not_lost(project, tool):
    tool.write("save", "Theirs")
    await edit(project, "save", "Mine")
    await edit(project, "lines", "Only mine")
    assert (await back(project, tool)).counts[UnitOutcome.CONFLICT] == 1
    found = await rows(project)
    assert (found["save"].target.runs, found["save"].target.alternative) == (("Theirs",), ("Mine",))
    assert found["save"].state == "review"
    assert found["lines"].target.runs == ("Only mine",)

    await edit(project, "save", "Settled")
    assert (await back(project, tool)).counts == {UnitOutcome.UNCHANGED: 4}
    assert (await texts(project))["save"] == "Settled"


async def test_drafts_and_copies_of_the_source_are_not_done(project, tool):
    tool.write("save", "Vielleicht", state="needs-review-translation")
    tool.write("hello", 'Hello, <x id="1"/>', state="new")
    await back(project, tool)
    found = await states(project)
    assert (found["save"], found["hello"]) == ("draft", "missing")


async def test_a_damaged_or_misdirected_file_changes_nothing(project, tool):
    tool.write("save", "Speichern")
    with pytest.raises(FormatError, match=r"back\.xlf"):
        await take_back(project, "back.xlf", tool.saved()[:-60])
    tool.root[0].set("target-language", "fr")
    with pytest.raises(FormatError, match="handed off for German"):
        await back(project, tool)
    assert not any((await texts(project)).values())


async def test_the_colleague_may_use_tabloc(project, tool):
    theirs = await Project.open(SharedDisk().tab())
    await add(theirs, {"en.json": {"save": "Same key, other text"}})
    with pytest.raises(OtherProjectError):
        await back(theirs, tool)
    await add(theirs, {"job.de.xlf": tool.saved()})
    await edit(theirs, tool.unit("save").get("id"), "Speichern")
    assert await confirm_rows(theirs, "de", [(await rows(theirs))[tool.unit("save").get("id")].id])
    await take_back(project, "job.de.xlf", (await downloads(theirs))["job.de.xlf"].encode())
    assert {k: v for k, v in (await texts(project)).items() if v} == {"save": "Speichern"}


async def test_real_files_survive_the_round_trip(corpus):
    """The smallest few of each format: each source is copied to its target, with a mark."""
    checked = 0
    for folder in sorted(p for p in corpus.iterdir() if p.is_dir()):
        for path in sorted(folder.iterdir(), key=lambda p: p.stat().st_size)[1:3]:
            project = await Project.open(SharedDisk().tab())
            if folder.name in ("tmx", "tbx"):
                continue
            await add_files(project, [Incoming(path.name, path.read_bytes())])
            await configure(project, locales=("cy",))
            if all(row.skip for row in (await rows(project, "cy")).values()):
                continue
            handoff = await hand_off(project, "cy")
            tool = Tool(handoff)
            for unit in tool.units:
                old = unit.find(f"{X}target")
                target = etree.fromstring(etree.tostring(old.getprevious(), with_tail=False))
                target.tag = f"{X}target"
                for text in target.findall(f"{X}mrk") or [target]:
                    text.text = f"ŵ{text.text or ''}"
                unit.replace(old, target)
            report = await back(project, tool)
            assert report.counts == {UnitOutcome.APPLIED: handoff.segments}, (
                path.name,
                report.refusals,
            )
            checked += 1
    assert checked > 30
