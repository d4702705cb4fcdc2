"""What `tabloc check` keeps of a translation file, so that it need not read it again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from tabloc.checks.address import FORMAL, INFORMAL
from tabloc.checks.base import Finding, Severity
from tabloc.model.blocks import Block
from tabloc.model.runs import dump_runs, load_runs
from tabloc.project.address import address_among, forms_of_address
from tabloc.project.project import Project
from tabloc.project.quality.auditing import LocatedFinding, TranslatedFile
from tabloc.repository.memo import Memo
from tabloc.repository.reading import Reading
from tabloc.repository.sparing import memo_of, settled
from tabloc.store.files import FileRecord

_FORMS = {"f": FORMAL, "i": INFORMAL, "n": ""}
_LETTERS: dict[str | None, str] = {form: letter for letter, form in _FORMS.items()}
_LETTERS[None] = "-"


class CheckNotes:
    """For use inside `Project.reading`."""

    def __init__(self, project: Project, reading: Reading) -> None:
        self.left = {path: note.found for path, note in reading.left.items()}
        self._spared = {
            (reading.outputs[path].source, locale): self.left[path]
            for path, locale in reading.unread
        }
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

    def _forms_in(self, path: str, locale: str) -> str:
        """A letter for each of the source's texts, as rows differ from one reading to the next."""
        if note := self._spared.get((path, locale)):
            return str(note["forms"][locale])
        found = forms_of_address(self._project, locale, self._rows[path])
        return "".join([_LETTERS[found.get(row)] for row in self._rows[path]]) if found else ""

    def _address(self, locale: str) -> str:
        forms = {
            row: _FORMS[letter]
            for path, rows in self._rows.items()
            for row, letter in zip(rows, self._forms(path, locale), strict=False)
            if letter in _FORMS
        }
        return address_among(self._project, locale, forms)

    def outdated(self) -> list[str]:
        """The spared files whose texts were held to another form of address."""
        return [
            path
            for path, note in self.left.items()
            if any(self.address(locale) != was for locale, was in note["addresses"].items())
        ]

    def unheard(self, memo: Memo) -> list[str]:
        """The spared files in which a check has missed a text that the memo does not have."""
        asked = self._project.witnessed.items()
        sources = {source for (source, _), keys in asked if not keys <= memo.witnesses.keys()}
        return [path for path in self.left if self._reading.outputs[path].source in sources]

    def add(self, file: TranslatedFile, findings: Sequence[LocatedFinding]) -> None:
        self._texts[file.path] += len(file.texts or ())
        self._findings[file.path] += findings

    def spared_texts(self) -> int:
        return sum(note["texts"] for note in self.left.values())

    def with_spared(self, findings: Sequence[LocatedFinding]) -> list[LocatedFinding]:
        spared = (
            _recalled(each, self._sources[self._reading.outputs[path].source])
            for path, note in self.left.items()
            for each in note["findings"]
        )
        return self._reading.in_order([*findings, *spared], lambda each: each.path)

    def memo(self) -> Memo:
        notes = {
            path: {
                "texts": self._texts[path],
                "findings": list(map(_noted, self._findings[path])),
                "forms": {
                    one.locale: self._forms(one.source.record.path, one.locale) for one in own
                },
                "addresses": {one.locale: self.address(one.locale) for one in own},
            }
            for path, own in settled(self._reading).items()
        }
        return memo_of(self._reading, self._project, notes)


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
