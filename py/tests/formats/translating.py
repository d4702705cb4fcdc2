"""Steps that the shared tests have in common."""

from collections import Counter
from collections.abc import Callable

import pytest

from tabloc.formats.base import Document, Output, Shape
from tabloc.inline.prose import is_prose
from tabloc.inline.pseudo import pseudo
from tabloc.model.runs import Choice, Runs, joined
from tests.formats.case import FormatCase, all_cases


def each_case(wanted: Callable[[FormatCase], object] = bool):
    cases = [case for case in all_cases() if wanted(case)]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.format)


def each_fixture():
    pairs = [(case, name) for case in all_cases() for name in case.fixtures]
    ids = [f"{case.format}-{name}" for case, name in pairs]
    return pytest.mark.parametrize(("case", "name"), pairs, ids=ids)


def is_plain(runs: Runs) -> bool:
    return len(runs) == 1 and isinstance(runs[0], str) and is_prose(runs)


def pseudo_outputs(document: Document, locale: str) -> dict[str, Output]:
    """Every block has one, so that no entry is left out of the file."""
    return {
        block.id: Output(pseudo(block.source, locale) if is_prose(block.source) else block.source)
        for block in document.blocks
    }


def with_text(runs: Runs, change: Callable[[str], str]) -> Runs:
    def changed(run):
        if isinstance(run, Choice):
            variants = tuple((key, with_text(variant, change)) for key, variant in run.variants)
            return Choice(run.kind, run.selector, variants, run.syntax, run.counting, run.offset)
        return change(run) if isinstance(run, str) else run

    return joined(map(changed, runs))


def read_back(case: FormatCase, document: Document, data: bytes, locale: str) -> dict[str, Runs]:
    """The texts of a translation, by the ids of its source."""
    if document.shape is not Shape.KEYLESS:
        return {key: found.runs for key, found in document.read_translation(data, locale).items()}
    again = case.read(data, document.options.path, locale).blocks
    assert [block.kind for block in again] == [block.kind for block in document.blocks]
    return {old.id: new.source for old, new in zip(document.blocks, again, strict=True)}


def new_errors(case: FormatCase, source: bytes, written: bytes) -> list[str]:
    errors = Counter(case.errors(written))
    return list(errors - Counter(case.errors(source))) if errors else []
