"""What a writer keeps in memory must be what another tab reads from the database."""

import pytest

from tabloc.project.configuring import configure
from tabloc.project.editing.edits import set_excluded
from tabloc.project.editing.undo import undo
from tabloc.project.project import Project
from tabloc.store import sqlite
from tests.support import add, edit, rows


async def everything(project):
    async with project.reading():
        seen = []
        for file in project.files.sources():
            stored = project.blocks.of_file(file.id)
            ids, keys = [s.row for s in stored], [s.block.key for s in stored]
            seen += [
                project.files.data(file),
                repr((stored, project.blocks.at_rows(ids[::-1]))),
                [(s.block.hash, dict(s.block.targets)) for s in stored],
                project.blocks.translatable_rows(file.id),
                project.blocks.rows(keys),
                project.store.targets_at("de", ids),
                project.store.targets("de", keys),
            ]
        return [repr(each).replace("mappingproxy({})", "{}") for each in map(_sorted, seen)]


def _sorted(value):
    return sorted(value.items()) if isinstance(value, dict) else value


@pytest.mark.parametrize("remembered", [50, 100_000])
async def test_after_each_kind_of_change(project, disk, translate, monkeypatch, remembered):
    monkeypatch.setattr(sqlite, "_MOST_REMEMBERED", remembered)
    texts = {f"k{n}": f"Text {n} for {{name}}" for n in range(230)} | {"url": "https://a.example"}
    changed = {"new": "A new one", **texts, "k3": "Another text", "moved": texts["k4"]}
    del changed["k4"], changed["k5"]

    async def exclude():
        await set_excluded(project, [(await rows(project))["k7"].id], excluded=True)

    for step in (
        lambda: add(project, {"en.json": texts, "de.json": {"k0": "Null für {name}"}}),
        translate,
        lambda: edit(project, "k1", "Eins für {name}"),
        lambda: edit(project, "k2", ""),
        lambda: undo(project),
        lambda: add(project, {"en.json": changed}),
        exclude,
        lambda: add(project, {"guide.md": "# A title\n\nSome *words* here."}),
        translate,
        lambda: configure(project, ignore=("k2*",)),
    ):
        await step()
        assert await everything(project) == await everything(await Project.open(disk.tab()))
