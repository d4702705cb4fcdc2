"""Guessing which source a file translates, without comparing it with each in turn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from tabloc.errors import FormatError
from tabloc.formats.base import Shape
from tabloc.model.locales import same_language
from tabloc.project.importing.roles import families
from tabloc.project.naming import marks
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role


class SourceMatcher:
    """The paths of a project's sources, by family and by key, while files are being added."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_family: dict[str, set[str]] = defaultdict(set)
        self._by_locale: dict[str, set[str]] = defaultdict(set)
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._unread: list[str] = []
        """Those whose keys nobody has asked about yet."""
        self._keys: dict[str, set[str]] = {}
        for source in project.files.sources():
            self.add(source)

    def add(self, source: FileRecord) -> None:
        for family in families(source.path):
            self._by_family[family].add(source.path)
        for locale in (source.locale, *source.held_locales):
            self._by_locale[locale].add(source.path)
        self._unread.append(source.path)

    def _sources(self, paths: Iterable[str], format_id: str) -> list[FileRecord]:
        """Oldest first, less those that have become translations."""
        records = filter(None, map(self._project.files.at, paths))
        sources = (r for r in records if r.role is Role.SOURCE and r.format == format_id)
        return sorted(sources, key=lambda source: source.id)

    def _kin(self, path: str) -> set[str]:
        return {other for family in families(path) for other in self._by_family.get(family, ())}

    def siblings(self, file: FileRecord) -> list[FileRecord]:
        """The sources whose paths differ from the file's only in their language."""
        return self._sources(self._kin(file.path), file.format)

    def has_source_not_in(self, locale: str) -> bool:
        return any(source.locale != locale for source in self._project.files.sources())

    def source_by_keys(self, file: FileRecord, data: bytes) -> FileRecord | None:
        """The one that shares the most keys with a file, if that is half of the file's or more."""
        with suppress(FormatError):
            document = self._project.document(file, data)
            # An agency's documents all number their units from 1.
            by_text = document.tracks_confirmation
            ids = {block.id + block.hash * by_text for block in document.blocks}
            self._read_keys()
            shared = Counter(path for block_id in ids for path in self._by_key.get(block_id, ()))
            sources = (
                source
                for source in self._sources(shared, file.format)
                if source.locale != file.locale and source.id != file.id
            )
            best = max(sources, key=lambda source: shared[source.path], default=None)
            if best and 2 * shared[best.path] >= len(ids):
                return best
        return None

    def _read_keys(self) -> None:
        while self._unread:
            source = self._project.files.at(self._unread.pop())
            if source and source.shape in (Shape.MONOLINGUAL, Shape.BILINGUAL):
                for stored in self._project.blocks.of_file(source.id):
                    self._by_key[stored.block.id].append(source.path)
                    if source.shape == Shape.BILINGUAL:
                        self._by_key[stored.block.id + stored.block.hash].append(source.path)

    def translations_of(self, source: FileRecord) -> Iterator[tuple[FileRecord, str]]:
        """The files, until now sources, that seem to translate a new one, with their language."""
        if source.shape == Shape.MULTILINGUAL:
            return
        kin, own = self._kin(source.path), families(source.path)
        if source.shape == Shape.KEYLESS:  # If its own name is only a word, so may theirs be.
            own -= {
                m.family for m in marks(source.path) if not same_language(m.locale, source.locale)
            }
        foreign = (paths for locale, paths in self._by_locale.items() if locale != source.locale)
        for file in self._sources(kin.union(*foreign) - {source.path}, source.format):
            is_kin = file.path in kin
            named = (m.locale for m in marks(file.path) if m.family in own) if is_kin else ()
            locales = (*file.held_locales, file.locale, *named)
            locale = next((locale for locale in locales if locale != source.locale), None)
            if locale is None or file.shape == Shape.MULTILINGUAL:
                continue
            if is_kin or self._is_by_keys(file, locale, source):
                yield file, locale

    def _is_by_keys(self, file: FileRecord, locale: str, source: FileRecord) -> bool:
        if self._keys_of(file).isdisjoint(self._keys_of(source)):
            return False
        data = self._project.files.data(file)
        best = self.source_by_keys(replace(file, locale=locale), data)
        return best is not None and best.id == source.id

    def _keys_of(self, file: FileRecord) -> set[str]:
        if file.path not in self._keys:
            stored = self._project.blocks.of_file(file.id)
            self._keys[file.path] = {each.block.id for each in stored}
        return self._keys[file.path]
