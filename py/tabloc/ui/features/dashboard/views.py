"""The dashboard's charts. They are SVG, because the page's policy allows no `style` attribute."""

from collections import Counter
from collections.abc import Iterable

import htpy as h

from tabloc.checks.registry import title_of
from tabloc.model.locales import locale_name
from tabloc.model.states import State
from tabloc.project.exporting.quoting import Band, Quote
from tabloc.ui.components import does, icon, table
from tabloc.ui.core.states import STATE_STYLES
from tabloc.ui.core.words import counted, percent
from tabloc.ui.core.workspace import completion_of

WORD_HEADINGS = ("Band", "Segments", "Words", "Characters", "Words with a draft")
_MOST_CHECKS = 5
_FURTHEST_FIRST = (
    *(State.CONFIRMED, State.HUMAN, State.MEMORY, State.MACHINE, State.INHERITED),
    *(State.REVIEW, State.DRAFT, State.PARTIAL, State.COPIED, State.FIGURE, State.STALE),
    *(State.FAILED, State.PSEUDO, State.MISSING),
)


def _bar(parts: Iterable[tuple[str, int]], total: int) -> h.Element:
    """Each part is a class and an amount. The figures are always given in words beside it."""
    boxes, start = [], 0
    for name, amount in parts:
        boxes.append(h.rect(class_=name, x=str(start), width=str(amount), height="1"))
        start += amount
    frame = {"viewBox": f"0 0 {total or 1} 1", "preserveAspectRatio": "none"}
    return h.svg(".bar", frame, aria_hidden="true")[boxes]


def _link(locale: str, **wanted: str) -> h.Element:
    arguments = {"locale": locale, "state": "", "finding": "", "query": "", **wanted}
    return h.button(".figure", does("texts.set_filter", arguments), type="button")


def card(locale: str, counts: Counter[State], findings: Counter[tuple[str, str]]) -> h.Element:
    confirmed, translated, total = completion_of(counts)
    states = [state for state in _FURTHEST_FIRST if counts[state]]
    return h.section(".language-card", id=f"progress-{locale}")[
        h.header[
            h.h3[locale_name(locale)],
            h.span(".hint")[f"{translated:,} of {counted(total, 'text')}"],
        ],
        h.p(".shares")[
            h.span[h.strong[percent(translated, total)], " translated"],
            " ",
            h.span[h.strong[percent(confirmed, total)], " confirmed"],
        ],
        _bar(((f"is-{state}", counts[state]) for state in states), total),
        h.div(".legend")[
            (
                _link(locale, state=state)[
                    h.span(class_=f"swatch is-{state}"),
                    f"{STATE_STYLES[state].label} {counts[state]:,}",
                ]
                for state in states
            )
        ],
        _findings(locale, findings),
    ]


def _findings(locale: str, findings: Counter[tuple[str, str]]) -> h.Element:
    if not findings:
        return h.div(".card-findings")[h.p(".hint")[icon("done"), "No findings"]]
    ordered = sorted(findings.items(), key=lambda item: (item[0][1] != "error", -item[1], item[0]))
    errors = sum(count for (_, severity), count in ordered if severity == "error")
    others = sum(count for _, count in ordered[_MOST_CHECKS:])
    return h.div(".card-findings")[
        h.p(".hint")[
            f"{counted(errors, 'error')}, {counted(findings.total() - errors, 'warning')}"
        ],
        (
            _link(locale, finding=check)[
                h.span[title_of(check), " (error)" if severity == "error" else ""],
                _bar([(f"is-{severity}", count)], max(findings.values())),
                h.span[f"{count:,}"],
            ]
            for (check, severity), count in ordered[:_MOST_CHECKS]
        ),
        h.p(".hint")[f"and {others:,} from other checks"] if others else None,
    ]


def word_rows(quote: Quote) -> list[tuple[str, int, int, int, int]]:
    """The last line adds up the rounded lines, so that a client's own sum agrees."""
    rows = [
        (band.value, a.segments, round(a.words), a.characters, round(a.drafted_words))
        for band, a in quote.bands.items()
    ]
    to_do = [row[1:] for row in rows if row[0] != Band.DONE]
    segments, words, characters, drafted = map(sum, zip(*to_do, strict=True))
    return [*rows, ("Total to do", segments, words, characters, drafted)]


def word_table(quote: Quote) -> h.Element:
    *bands, total = word_rows(quote)
    most = max(row[2] for row in bands)
    rows: list[list[h.Node]] = [
        [
            h.span(".band")[row[0], _bar([("is-human", row[2])], most)],
            *(f"{number:,}" for number in row[1:]),
        ]
        for row in bands
    ]
    rows.append([h.strong[total[0]], *(h.strong[f"{number:,}"] for number in total[1:])])
    return table("Word counts", WORD_HEADINGS, rows, numbers_from=1)
