"""The part of a repository that decides the findings of a few of its files."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tabloc.repository.layout import SourceFile
from tabloc.tracking.ledger import Place


@dataclass(frozen=True)
class Extent:
    """The files at `paths` and their sources. A source stands for all its translations."""

    layout: Sequence[SourceFile]
    paths: Collection[str]
    other_sources: bool = False
    """Also the other sources, in the same languages."""
    witnessed: frozenset[str] = frozenset()
    """The keys of blocks whose other languages are needed too."""

    @cached_property
    def _named(self) -> list[SourceFile]:
        return [f for f in self.layout if not {f.path, *f.targets.values()}.isdisjoint(self.paths)]

    @cached_property
    def _locales(self) -> set[str] | None:
        """None for all."""
        if any(file.path in self.paths for file in self._named):
            return None
        return {code for f in self._named for code, path in f.targets.items() if path in self.paths}

    @cached_property
    def files(self) -> list[SourceFile]:
        return [
            replace(file, targets={c: p for c, p in file.targets.items() if self._has(c)})
            if any(map(self._has, file.targets)) and not (self.witnessed and file in self._named)
            else file
            for file in (self.layout if self.other_sources else self._named)
        ]

    @cached_property
    def witnesses(self) -> set[str]:
        """The files that are read only for the `witnessed` texts."""
        targets = (pair for file in self._named for pair in file.targets.items())
        return {path for locale, path in targets if self.witnessed and not self._has(locale)}

    @cached_property
    def all_paths(self) -> set[str]:
        return {path for file in self.files for path in (file.path, *file.targets.values())}

    def _has(self, locale: str) -> bool:
        return self._locales is None or locale in self._locales

    def with_witnesses(self, keys: Iterable[str]) -> "Extent":
        """It stays the same if it has every language already."""
        wider = replace(self, witnessed=self.witnessed.union(keys))
        return wider if wider.witnesses else self

    def covers(self, place: Place) -> bool:
        """Whether the lock's entries for a translation are needed."""
        return place[0] in self.all_paths or (self.other_sources and self._has(place[1]))
