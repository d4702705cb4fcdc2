"""Words that must not change, such as do-not-translate terms, travel as codes."""

from collections.abc import Callable, Iterable, Iterator

from tabloc.model.runs import Code, Run, Runs, joined
from tabloc.terms.glossary import Glossary, Rule

KEPT = "kept-term"


def as_codes(runs: Runs, find: Callable[[str], Iterable[tuple[int, Code]]]) -> Runs:
    """`find` gives a text's codes in order, each with the offset at which its `data` stands."""
    result: list[Run] = []
    for run in runs:
        if not isinstance(run, str):
            result.append(run)
            continue
        position = 0
        for start, code in find(run):
            result += run[position:start], code
            position = start + len(code.data)
        result.append(run[position:])
    return joined(result)


def as_text(runs: Runs, code_type: str) -> Runs:
    return joined(r.data if isinstance(r, Code) and r.type == code_type else r for r in runs)


def with_kept_as_codes(runs: Runs, glossary: Glossary, locale: str) -> Runs:
    def kept(text: str) -> Iterator[tuple[int, Code]]:
        covered = 0
        for start, end, term in glossary.hits(text, locale):
            if term.rule is Rule.KEEP and end > covered:
                start, covered = max(start, covered), end
                yield start, Code("placeholder", KEPT, text[start:end])

    return as_codes(runs, kept)


def with_kept_as_text(runs: Runs) -> Runs:
    return as_text(runs, KEPT)
