"""An open project. What a user does with one is in the modules beside this."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from tabloc.errors import StorageError
from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.hints.usages import FindUsages
from tabloc.inline.syntaxes import syntax_named
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.lending import BorrowedMemories
from tabloc.project.glossaries import GLOSSARY_LENDERS, lent_by
from tabloc.project.tables import Tables
from tabloc.providers.base import ProviderSettings
from tabloc.store.files import FileRecord, Role
from tabloc.store.findings import last_edits
from tabloc.store.schema import LACKS_LEDGERS
from tabloc.store.storage import Storage
from tabloc.translator.throttle import RetryPolicy

if TYPE_CHECKING:
    from tabloc.translator.translator import Translator


class Project(Tables):
    """Async functions that take a project enter `reading` or `writing` themselves.

    Plain functions, and its tables, are for use inside one of those.
    """

    def __init__(self, storage: Storage) -> None:
        super().__init__(storage)
        self.collection = ProjectMemory(self.database)
        """Its own part of the translation memory. `memory.py` adds that of the `lenders`."""
        self.lenders = BorrowedMemories()
        self.translators: list[tuple[ProviderSettings, Translator]] = []
        """Kept while they work, so that a new run waits for their calls and repeats none."""
        self.retry_policy = RetryPolicy()
        self.hint_paths: Collection[str] | None = None
        """The sources that hints may draw on, where the store also holds others."""
        self.find_usages: FindUsages | None = None
        """Set while a repository with `context` is open."""
        self._parsed: tuple[tuple[str, ReadOptions, bytes], Document] | None = None

    @classmethod
    async def open(cls, storage: Storage) -> "Project":
        """Opens it for reading. The first change makes this its writer."""
        project = cls(storage)
        async with project.reading():
            return project

    async def drain(self) -> None:
        """Wait for the calls in flight, whose results are paid for."""
        for _, translator in self.translators:
            await translator.dispatcher.drain()

    def give_up_calls(self) -> None:
        for _, translator in self.translators:
            translator.dispatcher.give_up_calls()

    async def close(self) -> None:
        await self.drain()
        await self.database.close()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        async with self.database.reading():
            self._load_settings()
            if GLOSSARY_LENDERS not in self.database.cache:
                await self._borrow_terms_if_readable()
            yield

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Ends by checking what has changed, so that no writer needs to think of findings."""
        async with self.database.writing():
            self._load_settings()
            await self._borrow_terms_if_readable()
            await self.finish_upgrade()
            yield
            if last_edits(self.database):
                from tabloc.project.quality.checking import catch_up  # Slow to import.

                await catch_up(self)

    async def borrow_terms(self) -> None:
        """Looks at the linked glossaries again. Every change, plan and run does."""
        if linked := self.database.setting(GLOSSARY_LENDERS):
            async with self.lenders.opened(linked) as opened:
                self.lent_terms = tuple(map(lent_by, opened))
        else:
            self.lent_terms = ()
        self.database.cache[GLOSSARY_LENDERS] = True

    async def _borrow_terms_if_readable(self) -> None:
        """Or the link could never be removed. A plan or a run does report it."""
        with suppress(StorageError):
            await self.borrow_terms()

    async def finish_upgrade(self) -> None:
        """The writer's part of a migration that SQL alone cannot do."""
        if self.database.setting(LACKS_LEDGERS):
            from tabloc.project.importing.upgrade import add_ledgers  # Slow to import.

            await add_ledgers(self)

    def document(self, record: FileRecord, data: bytes | None = None) -> Document:
        """The file read as a source. The last one is kept, because it is often wanted again.

        Without `data` it is the stored file, read in the syntax of its stored blocks.
        """
        codes = dict.fromkeys(self.settings.locales, "")
        codes |= {locale: own.code for locale, own in self.settings.locale_settings.items()}
        options = ReadOptions(record.path, record.locale, dict(record.settings), codes)
        wanted = (record.format, options, self.files.data(record) if data is None else data)
        if self._parsed and self._parsed[0] == wanted:
            document = self._parsed[1]
            is_pinned = document.options != options
            is_as_stored = record.syntax == document.syntax.name or (
                is_pinned and not record.syntax
            )
            if is_as_stored if data is None else not is_pinned:
                return document
        if data is None and record.role is Role.SOURCE:
            options = options.in_syntax(syntax_named(record.syntax).name)
        self._parsed = wanted, read_document(wanted[2], options, record.format)
        return self._parsed[1]
