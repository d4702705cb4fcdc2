"""The parts that every view is built from. Their styles are in static/css/components/."""

from tabloc.ui.components.controls import (
    button,
    checkbox,
    does,
    field,
    icon_button,
    menu,
    search_input,
    select,
    switch,
    text_input,
)
from tabloc.ui.components.icons import icon
from tabloc.ui.components.layout import (
    badge,
    dialog,
    empty_state,
    listed,
    notice,
    progress_bar,
    screen_head,
    slot,
    table,
    tabs,
)

__all__ = [
    "badge",
    "button",
    "checkbox",
    "dialog",
    "does",
    "empty_state",
    "field",
    "icon",
    "icon_button",
    "listed",
    "menu",
    "notice",
    "progress_bar",
    "screen_head",
    "search_input",
    "select",
    "slot",
    "switch",
    "table",
    "tabs",
    "text_input",
]
