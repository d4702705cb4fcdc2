"""Containers and indicators. A tone is "", "accent", "success", "warning" or "danger"."""

from collections.abc import Iterable, Sequence

import htpy as h

from tabloc.ui.components.controls import Arguments, button, does, icon_button
from tabloc.ui.components.icons import icon

_TONE_ICONS = {"success": "done", "warning": "alert", "danger": "alert"}


def slot(region: str) -> h.Element:
    """Where a region shows. The slot itself takes no part in the layout."""
    return h.div(id=f"region-{region.replace('.', '-')}", data_region=region)


def screen_head(title: h.Node, hint: str, *actions: h.Node) -> h.Element:
    return h.div(".screen-head")[
        h.div[h.h2[title], hint and h.p(".hint")[hint]], h.div(".actions")[actions]
    ]


def listed(items: Sequence[h.Node], most: int = 50) -> h.Node:
    more = len(items) - most
    shown = [*items[:most], *([f"and {more:,} more"] if more > 0 else [])]
    return h.ul[(h.li[item] for item in shown)] if shown else None


def badge(text: h.Node, tone: str = "", title: str | None = None) -> h.Element:
    return h.span(class_=["badge", tone], title=title)[text]


def progress_bar(done: int, total: int, label: str) -> h.Element:
    return h.progress(value=done, max=total or 1, aria_label=label)


def notice(
    body: h.Node, *actions: h.Node, tone: str = "", dismiss: str = "", args: Arguments = None
) -> h.Element:
    """`dismiss` is the action of its close button."""
    return h.div(class_=["notice", tone], role="alert" if tone == "danger" else "status")[
        icon(_TONE_ICONS.get(tone, "info")),
        h.div(".notice-body")[body],
        h.div(".notice-actions")[
            actions, dismiss and icon_button("close", "Dismiss", dismiss, args)
        ],
    ]


def dialog(
    title: str,
    body: h.Node,
    *,
    action: str = "",
    args: Arguments = None,
    submit: str = "Save",
    kind: str = "primary",
    extra: h.Node = None,
    wide: bool = False,
) -> h.Element:
    """For `app.show`. The action gets the fields, and calls `app.close_dialog` if all is well."""
    return h.form(does(action, args), class_=["dialog", {"wide": wide}], spellcheck="false")[
        h.header[h.h2(id="dialog-title")[title]],
        h.div(".dialog-body")[body],
        h.p(".dialog-error", role="alert"),
        h.footer[
            h.div(".dialog-extra")[extra],
            button("Cancel" if action else "Close", data_close=True),
            action and button(submit, kind=kind, type="submit"),
        ],
    ]


def table(
    label: str, headings: Sequence[str], rows: Iterable[Sequence[h.Node]], *, numbers_from: int = 99
) -> h.Element:
    """The columns from `numbers_from` on are aligned as numbers.

    On a narrow screen, each row of a table with many columns is a card of labelled values.
    """
    labels = dict(enumerate(headings))

    def cells(cell: h.Element, contents: Sequence[h.Node]) -> h.Element:
        return h.tr[
            (
                cell(class_={"number": n >= numbers_from}, data_label=labels.get(n))[content]
                for n, content in enumerate(contents)
            )
        ]

    return h.div(
        class_=["table", {"cards": len(headings) > 3}], role="group", aria_label=label, tabindex=0
    )[h.table[h.thead[cells(h.th, headings)], h.tbody[(cells(h.td, row) for row in rows)]]]


def tabs(label: str, links: Iterable[tuple[str, h.Node]], current: str) -> h.Element:
    return h.nav(".tabs", aria_label=label)[
        (h.a(href=to, aria_current="page" if to == current else None)[text] for to, text in links)
    ]


def empty_state(title: str, text: h.Node = None, *actions: h.Node) -> h.Element:
    return h.div(".empty")[h.strong[title], text and h.p[text], actions]
