from dataclasses import replace

from tabloc.project.exporting.files import export_files
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.importing.upgrade import add_ledgers
from tabloc.store.ledgers import save_ledger


async def test_a_text_that_version_1_misread_is_not_written_over_the_files(project):
    data = "key;en;de;fr\r\nok;Very good;;Très bien\r\n".encode("cp1252")
    await add_files(project, [Incoming("a.csv", data, settings={"encoding": "cp1250"})])
    async with project.writing():
        (record,) = project.files.sources()
        project.files.save(replace(record, settings={"encoding": "guess"}))
        save_ledger(project.database, record.id, "fr", None)
        await add_ledgers(project)
    assert [export.data for export in await export_files(project)] == [data]
