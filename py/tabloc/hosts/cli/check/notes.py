"""What `tabloc check` keeps of a source's translations, so that it need not read them again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from tabloc.checks.base import Finding, Severity
from tabloc.model.blocks import Block
from tabloc.model.runs import dump_runs, load_runs
from tabloc.project.address import address_among, forms_of_address
from tabloc.project.project import Project
from tabloc.project.quality.auditing import LocatedFinding, TranslatedFile
from tabloc.repository.memo import Memo
from tabloc.repository.reading import Reading
from tabloc.store.files import FileRecord


class CheckNotes:
    """For use inside `Project.reading`."""

    def __init__(self, project: Project, reading: Reading) -> None:
        self.left = reading.left
        self._project, self._reading = project, reading
        self._sources = {source.path: source for source in project.files.sources()}
        self._rows = {
            path: [stored.row for stored in project.blocks.of_file(source.id)]
            for path, source in self._sources.items()
        }
        self._texts: Counter[str] = Counter()
        self._findings: dict[str, list[LocatedFinding]] = defaultdict(list)
        self._forms = cache(self._forms_in)
        self.address = cache(self._address)
        """A language's form of address, which the texts of all sources decide, read or spared."""

    def _forms_in(self, path: str, locale: str) -> list[str | None]:
        """In the order of the source's texts, as rows differ from one reading to the next."""
        if path in self.left:
            return list(self.left[path]["forms"].get(locale, ()))
        found = forms_of_address(self._project, locale, self._rows[path])
        return [found.get(row) for row in self._rows[path]] if found else []

    def _address(self, locale: str) -> str:
        forms = {
            row: form
            for path, rows in self._rows.items()
            for row, form in zip(rows, self._forms(path, locale), strict=False)
            if form is not None
        }
        return address_among(self._project, locale, forms)

    def are_outdated(self) -> bool:
        """Whether a spared text was held to another form of address."""
        held = (pair for note in self.left.values() for pair in note["addresses"].items())
        return any(self.address(locale) != was for locale, was in held)

    def add(self, file: TranslatedFile, findings: Sequence[LocatedFinding]) -> None:
        self._texts[file.source.path] += len(file.texts or ())
        self._findings[file.source.path] += findings

    def spared_texts(self) -> int:
        return sum(note["texts"] for note in self.left.values())

    def with_spared(self, findings: Sequence[LocatedFinding]) -> list[LocatedFinding]:
        """In the order of the sources."""
        order = {path: number for number, path in enumerate(self._sources)}
        spared = (
            _recalled(each, self._sources[path])
            for path, note in self.left.items()
            for each in note["findings"]
        )
        return sorted([*findings, *spared], key=lambda each: order[each.source.path])

    def memo(self) -> Memo:
        notes = {
            path: {
                "texts": self._texts[path],
                "findings": list(map(_noted, self._findings[path])),
                "forms": {one.locale: self._forms(path, one.locale) for one in own},
                "addresses": {one.locale: self.address(one.locale) for one in own},
            }
            for path, own in self._reading.apart().items()
        }
        return self._reading.memo(self._project, notes)


def _noted(each: LocatedFinding) -> object:
    block, fix = each.block, each.finding.fix
    return (
        (each.path, each.line, each.locale, dump_runs(each.target)),
        (block.id, block.name, dump_runs(block.source)),
        each.finding._asdict() | {"fix": None if fix is None else dump_runs(fix)},
    )


def _recalled(note: Any, source: FileRecord) -> LocatedFinding:
    """The block comes back with just what a report shows of it."""
    (path, line, locale, target), (block_id, name, runs), said = note
    fix = None if said["fix"] is None else load_runs(said["fix"])
    finding = Finding(**said | {"severity": Severity(said["severity"]), "fix": fix})
    block = Block(block_id, load_runs(runs), name=name)
    return LocatedFinding(path, line, locale, block, load_runs(target), finding, source)
