"""Buttons, fields and menus."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import htpy as h

from tabloc.ui.components.icons import icon

Arguments = Mapping[str, object] | None


def does(action: str, args: Arguments = None) -> dict[str, str | None]:
    """The attributes that make a button's click, or a form's submission, run an action."""
    return {"data-action": action or None, "data-args": json.dumps(args) if args else None}


def button(
    label: str,
    action: str = "",
    args: Arguments = None,
    *,
    kind: str = "",
    symbol: str = "",
    **attributes: Any,
) -> h.Element:
    """`kind` is "primary", "danger" or "quiet", and may add "small"."""
    attributes = {"type": "button", "class": ["button", kind], **attributes}
    return h.button(does(action, args), **attributes)[symbol and icon(symbol), label]


def icon_button(
    symbol: str, label: str, action: str = "", args: Arguments = None, **attributes: Any
) -> h.Element:
    attributes = {"type": "button", "aria_label": label, "title": label, **attributes}
    return h.button(".icon-button", does(action, args), **attributes)[icon(symbol)]


def menu(menu_id: str, label: str, items: Iterable[h.Node]) -> h.Node:
    """Its items are buttons."""
    return [
        icon_button("more", label, popovertarget=menu_id),
        h.div(".menu", id=menu_id, popover="auto")[items],
    ]


def field(label: str, control: h.Node, hint: h.Node = None) -> h.Element:
    return h.div(".field")[
        h.label[h.span(".field-label")[label], control], hint and h.p(".hint")[hint]
    ]


def text_input(name: str, value: str = "", **attributes: Any) -> h.VoidElement:
    defaults = {"type": "text", "autocomplete": "off", "spellcheck": "false"}
    return h.input(".input", name=name, value=value, **defaults | attributes)


def search_input(name: str, value: str, action: str, **attributes: Any) -> h.Element:
    box = text_input(name, value, type="search", data_input=action, **attributes)
    return h.div(".with-icon")[icon("search"), box]


def select(
    name: str, options: Iterable[tuple[object, str]], chosen: object = "", **attributes: Any
) -> h.Element:
    return h.select(".input", name=name, **attributes)[
        (h.option(value=str(value), selected=value == chosen)[label] for value, label in options)
    ]


def checkbox(name: str, label: h.Node, *, checked: bool = False, **attributes: Any) -> h.Element:
    box = h.input(type="checkbox", name=name, checked=checked, **attributes)
    return h.label(".check")[box, h.span[label]]


def switch(name: str, label: str, hint: str, *, checked: bool, **attributes: Any) -> h.Element:
    control = checkbox(name, label, checked=checked, role="switch", **attributes)
    return h.div(".switch")[control, h.p(".hint")[hint]]
