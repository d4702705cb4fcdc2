"""Do-not-translate terms travel as codes, so that no provider can change them."""

from tabloc.model.runs import Code, Run, Runs, joined
from tabloc.terms.glossary import Glossary, Rule

KEPT = "kept-term"


def with_kept_as_codes(runs: Runs, glossary: Glossary, locale: str) -> Runs:
    result: list[Run] = []
    for run in runs:
        if not isinstance(run, str):
            result.append(run)
            continue
        position = 0
        for start, end, term in glossary.hits(run, locale):
            if term.rule is Rule.KEEP and end > position:
                start = max(start, position)
                result += run[position:start], Code("placeholder", KEPT, run[start:end])
                position = end
        result.append(run[position:])
    return joined(result)


def with_kept_as_text(runs: Runs) -> Runs:
    return joined(run.data if isinstance(run, Code) and run.type == KEPT else run for run in runs)
