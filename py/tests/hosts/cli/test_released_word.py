"""A Word file that the release translated, with codes that are now left out of the text."""

import asyncio
import shutil
from pathlib import Path

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.memory.paragraphs import sentence_pairs_of
from tabloc.model.runs import spelled
from tabloc.project.editing.edits import save_edit
from tabloc.project.exporting.files import export_files
from tabloc.project.project import Project
from testkit.released import unpack_released
from tests.formats.whole_word import paragraphs
from tests.formats.word import build, paragraph_texts, run, unzipped
from tests.hosts.cli.test_released_data import MACHINE, URL, stand_in, stored_makers  # noqa: F401
from tests.support import rows

CHART = ["Fees by year", "First year"]
SUPPLIER = "The <b>Supplier</b> sends an invoice under clause <field/> every month."
EACH = "Each party keeps a copy of <i>this agreement</i>."
INTEREST = "Interest is due after thirty days. It is added to the next bill."


def clauses(data):
    return paragraph_texts(data)[:7]


def keep_only(kept):
    """Returns the command that translates what is left."""
    command = ["translate"]
    if kept == "lock":
        shutil.rmtree(".tabloc")
    elif kept == "database":
        Path("tabloc.lock").unlink()
        Path("tabloc.toml").unlink()
        command += f"en.docx --to de --provider openai --model m --base-url {URL}".split()
    return command


def with_edit(texts):
    return [*texts[:2], f"Jedes: {texts[2]}", *texts[3:]]


@pytest.mark.parametrize("kept", ["lock and database", "lock", "database"])
def test_only_the_chart_is_left_to_pay_for(tabloc, server, tmp_path, kept):
    unpack_released("word", tmp_path)
    command = keep_only(kept)
    before = clauses(Path("de.docx").read_bytes())

    assert tabloc(*command).status == 0
    assert sorted(server.texts) == CHART
    written = Path("de.docx").read_bytes()
    assert clauses(written) == (before if kept == "lock" else with_edit(before))
    assert unzipped(written)["word/document.xml"].count(b"<w:bookmark") == 6
    people = {text: maker for text, maker in stored_makers().items() if maker != MACHINE}
    assert people == dict.fromkeys(
        [SUPPLIER, EACH, INTEREST][: 1 if kept == "lock" else 3], "person"
    )

    assert tabloc(*command).status == 0
    assert (sorted(server.texts), Path("de.docx").read_bytes()) == (CHART, written)


def test_the_project_downloads_as_before_and_keeps_a_confirmed_sentence(tmp_path):
    folder = unpack_released("word", tmp_path)

    async def check():
        project = await Project.open(FileStorage(folder / ".tabloc/store.db"))
        (export,) = await export_files(project)
        assert clauses(export.data) == with_edit(clauses((folder / "de.docx").read_bytes()))
        found = {spelled(row.block.source): row for row in (await rows(project)).values()}
        pairs = sentence_pairs_of(found[INTEREST])
        assert [(pair.confirmed, pair.unread) for pair in pairs] == [(True, False), (False, True)]
        assert list(found[SUPPLIER].block.properties.values()) == ["1"]
        await project.close()

    asyncio.run(check())


UNREAD_THEN = ["Article", "Is this fair?", "Not for signature", "Supply agreement"]


@pytest.mark.parametrize("kept", ["lock and database", "lock", "database"])
def test_translations_of_hidden_text_and_contents_cost_nothing(tabloc, server, tmp_path, kept):
    unpack_released("whole-word", tmp_path)
    command = keep_only(kept)

    assert tabloc(*command).status == 0
    sent = sorted(server.texts)
    assert [sent[0][:7], *sent[1:]] == UNREAD_THEN
    written = Path("de.docx").read_bytes()
    line, _, heading, rules, client, note, *_ = paragraph_texts(written)
    assert heading != "Change orders" and heading in line and heading in rules
    assert client.startswith("Kunde: ") and client.count("(secret: or ninety)") == 1
    assert note == "A secret note for the lawyers."

    assert tabloc(*command).status == 0
    assert (sorted(server.texts), Path("de.docx").read_bytes()) == (sent, written)
    if kept == "database":
        assert tabloc(*command, "--include-hidden").status == 0
        assert paragraph_texts(Path("de.docx").read_bytes())[5].startswith("Intern: ")
        assert not any("lawyers" in text or "aside" in text for text in server.texts)


def test_a_text_in_two_fonts_is_known_again_by_the_lock(tabloc, server):
    fonts = [f'<w:rFonts w:ascii="{name}"/>' for name in ("Arial", "Courier")]
    Path("en.docx").write_bytes(
        build(paragraphs(run("Pay now ", fonts[0]) + run("or be late", fonts[1])))
    )
    files = '[[files]]\nsource = "en.docx"\ntarget = "{locale}.docx"\n'
    provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{URL}"\n'
    Path("tabloc.toml").write_text(f'locales = ["de"]\n{files}{provider}')
    assert tabloc("translate").status == 0

    async def correct():
        project = await Project.open(FileStorage(Path(".tabloc/store.db")))
        (row,) = (await rows(project)).values()
        start, _, end, _ = row.block.source
        await save_edit(
            project, "de", row.id, [(start, "Zahlen Sie jetzt sofort ", end, "oder nie")]
        )
        await project.close()

    async def stored():
        project = await Project.open(FileStorage(Path(".tabloc/store.db")))
        (row,) = (await rows(project)).values()
        await project.close()
        return spelled(row.target.runs)

    asyncio.run(correct())
    assert tabloc("translate").status == 0
    written = Path("de.docx").read_bytes()
    shutil.rmtree(".tabloc")
    assert tabloc("translate").status == 0
    assert asyncio.run(stored()) == "<font>Zahlen Sie jetzt sofort </font>oder nie"
    assert (len(server.texts), Path("de.docx").read_bytes()) == (1, written)
