"""Dismissals and overrides travel between projects in the committed file."""

from tabloc.hosts.native.folder import DiskFolder
from tabloc.model.runs import dump_runs, fingerprint
from tabloc.project.editing.rows import rows_at
from tabloc.project.quality.findings import findings_at, version_of, waive_finding
from tabloc.repository.accepted import ACCEPTED, take_accepted, with_accepted

FILES = {
    "locales/en.json": '{"hi": "Hello {name}"}',
    "locales/de.json": '{"hi": "Hallo du"}',
}


def row_of(project):
    (source,) = project.files.sources()
    return rows_at(project, "de", [project.blocks.of_file(source.id)[0].row])[0]


def waived(project):
    return [finding.waived for finding in findings_at(project, row_of(project))]


async def decide(project, **options):
    row = row_of(project)
    await waive_finding(project, "de", row.id, version_of(row), "placeholders", **options)


async def write_decisions(repo):
    folder = DiskFolder(repo.root)
    for change in await with_accepted(repo.project, folder, []):
        await folder.write(change.path, change.after)
    await take_accepted(repo.project, await folder.read(ACCEPTED))
    return (repo.root / ACCEPTED).read_text().splitlines()[1:]


async def test_an_override_reaches_a_fresh_clone_and_can_be_restored_there(repo):
    await repo.start(FILES)
    await decide(repo.project)
    assert len(await write_decisions(repo)) == 1
    await repo.forget()
    await repo.look()
    assert waived(repo.project) == [True]
    await decide(repo.project, waived=False)
    await repo.look()
    assert waived(repo.project) == [False]
    assert await write_decisions(repo) == []


async def test_a_line_that_leaves_the_file_brings_its_finding_back(repo):
    await repo.start(FILES)
    await decide(repo.project)
    await write_decisions(repo)
    (repo.root / ACCEPTED).unlink()
    await repo.look()
    assert waived(repo.project) == [False]


async def test_the_first_release_s_dismissals_stand_and_are_written(repo):
    await repo.start(FILES)
    project, row = repo.project, row_of(repo.project)
    stamp = fingerprint(row.block.hash + dump_runs(row.target.runs))
    async with project.writing():
        session = project.store.begin()
        session.put_overlay(
            "waivers/de", row.block.key, {"text": stamp, "checks": ["placeholders"]}
        )
        session.apply()
    assert waived(project) == [True]
    await repo.look()
    assert project.store.begin().get_overlay("waivers/de", row.block.key)["text"] != stamp
    assert len(await write_decisions(repo)) == 1
