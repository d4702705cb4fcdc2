"""A Word file that the release translated, with codes that are now left out of the text."""

import asyncio
import shutil
from pathlib import Path

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.memory.paragraphs import sentence_pairs_of
from tabloc.model.runs import spelled
from tabloc.project.exporting.files import export_files
from tabloc.project.project import Project
from testkit.released import unpack_released
from tests.formats.word import paragraph_texts, unzipped
from tests.hosts.cli.test_released_data import MACHINE, URL, stand_in, stored_makers  # noqa: F401
from tests.support import rows

CHART = ["Fees by year", "First year"]
SUPPLIER = "The <b>Supplier</b> sends an invoice under clause <field/> every month."
EACH = "Each party keeps a copy of <i>this agreement</i>."
INTEREST = "Interest is due after thirty days. It is added to the next bill."


def clauses(data):
    return paragraph_texts(data)[:7]


def with_edit(texts):
    return [*texts[:2], f"Jedes: {texts[2]}", *texts[3:]]


@pytest.mark.parametrize("kept", ["lock and database", "lock", "database"])
def test_only_the_chart_is_left_to_pay_for(tabloc, server, tmp_path, kept):
    unpack_released("word", tmp_path)
    command = ["translate"]
    if kept == "lock":
        shutil.rmtree(".tabloc")
    elif kept == "database":
        Path("tabloc.lock").unlink()
        Path("tabloc.toml").unlink()
        command += f"en.docx --to de --provider openai --model m --base-url {URL}".split()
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
