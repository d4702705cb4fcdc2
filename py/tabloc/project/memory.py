"""A project's translation memory: opening it, importing and exporting TMX, and borrowing."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from hashlib import sha256
from typing import TYPE_CHECKING

from tabloc.errors import TablocError
from tabloc.memory import imports
from tabloc.memory.entries import LanguagePair, imports_of, own_counts
from tabloc.memory.lookup import Memory
from tabloc.model.runs import Runs, load_runs
from tabloc.pace import breathe, pages
from tabloc.project.project import Project

if TYPE_CHECKING:
    from tabloc.memory.tmx_reading import TmxContents

_LENDERS = "device memories"
_FOLLOWED = "memory files"


def lenders_of(project: Project, setting: str = _LENDERS) -> list[str]:
    """The ids of the projects whose memories, or else glossaries, this one uses."""
    return list(project.database.setting(setting) or ())


def link(project: Project, setting: str, project_id: str, *, used: bool) -> None:
    others = [lender for lender in lenders_of(project, setting) if lender != project_id]
    project.database.set_setting(setting, [*others, project_id] if used else others)
    if not used:
        project.lenders.release(project_id)


async def set_lender(project: Project, project_id: str, *, used: bool) -> None:
    async with project.writing():
        link(project, _LENDERS, project_id, used=used)


@asynccontextmanager
async def memory_of(project: Project) -> AsyncIterator[Memory]:
    """For use inside `reading` or `writing`. What a lender itself borrows is not passed on."""
    await project.borrow_terms()
    async with project.lenders.opened(lenders_of(project)) as borrowed:
        yield Memory([project.collection, *borrowed])


@asynccontextmanager
async def opened_memory(project: Project) -> AsyncIterator[Memory]:
    async with project.reading(), memory_of(project) as memory:
        yield memory


def source_locales_of(project: Project) -> list[str]:
    """Those of its files, the commonest first."""
    held = [source.locale for source in project.files.sources()]
    return sorted(dict.fromkeys(held), key=held.count, reverse=True) or [
        project.settings.source_locale
    ]


async def read_memory(project: Project, name: str, data: bytes) -> "TmxContents":
    async with project.reading():
        source_locale = source_locales_of(project)[0]
    from tabloc.memory.tmx_reading import read_tmx  # Slow to import.

    return await read_tmx(data, name, source_locale)


async def removed_by(project: Project, read: "TmxContents") -> list[Runs]:
    """The source of each translation that an earlier import of that name has, and this lacks."""
    async with project.reading():
        return list(map(load_runs, imports.removed_by(project.database, read)))


async def store_memory(project: Project, read: "TmxContents") -> None:
    async with project.collection.importing, project.writing():
        await imports.store_tmx(project.database, read)


async def import_tmx(project: Project, name: str, data: bytes) -> "TmxContents":
    read = await read_memory(project, name, data)
    await store_memory(project, read)
    return read


async def follow_files(project: Project, namer: str, files: Mapping[str, bytes]) -> None:
    """Keep the imports that `namer`, a config or an option, names in step with their files."""
    async with project.reading():
        followed = project.database.setting(_FOLLOWED) or {}
        held = {one.id: one.name for one in imports_of(project.database)}
        language = source_locales_of(project)[0].encode()
    before = followed.get(namer, {})
    now = {name: sha256(language + data).hexdigest() for name, data in files.items()}
    kept = {name for name in held.values() if name in now and now[name] == before.get(name)}
    if now == before and kept == now.keys():
        return
    new = [await read_memory(project, name, files[name]) for name in files if name not in kept]
    others = {name for other, names in followed.items() if other != namer for name in names}
    for import_id, name in held.items():
        if name in before and name not in kept and name not in others:
            await remove_import(project, import_id)
    for read in new:
        await store_memory(project, read)
    async with project.writing():
        project.database.set_setting(_FOLLOWED, followed | {namer: now})


async def remove_import(project: Project, import_id: int) -> None:
    async with project.collection.importing, project.writing():
        await imports.remove_import(project.database, import_id)


async def export_tmx(project: Project) -> bytes:
    """Its own entries and its imports, never a lender's."""
    units: dict[str, None] = {}
    from tabloc.memory.tmx_writing import (
        units_of,  # Slow to import.
        write_tmx,
    )

    async with project.reading():
        database = project.database
        imported = ((i.source_locale, code) for i in imports_of(database) for code in i.counts)
        pairs = sorted({*own_counts(database), *imported})
        for source_locale, locale in pairs:
            pair = LanguagePair(database, source_locale, locale)
            for page in pages(pair.references()):
                units.update((unit, None) for e in pair.entries(page) for unit in units_of(e))
                await breathe()
    if not units:
        raise TablocError("The memory is empty. Translate or confirm some texts first.")
    sources = {source_locale for source_locale, _ in pairs}
    return write_tmx(units, sources.pop() if len(sources) == 1 else "*all*")
