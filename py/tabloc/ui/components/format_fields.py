"""The fields that say how a file is to be read."""

from collections.abc import Mapping

import htpy as h

from tabloc.formats.registry import FORMATS, format_by_id
from tabloc.ui.components import field, select, text_input
from tabloc.ui.core.handlers import FormData

_COLUMNS = {
    f"{role}_column": f"{role.title()} column" for role in ("key", "source", "target", "note")
}


def format_fields(format_id: str, settings: Mapping[str, str]) -> h.Node:
    formats = sorted(((f.id, f.label) for f in FORMATS.values()), key=lambda f: f[1].casefold())
    columns = (
        field(label, text_input(name, settings.get(name, ""), placeholder="Automatic"))
        for name, label in _COLUMNS.items()
    )
    return [
        field("Format", select("format", formats, format_id)),
        h.div(".only-for-tables")[
            h.div(".field-pair")[columns],
            h.p(".hint")["Give a column's heading, or its number counting from 1."],
        ],
    ]


def chosen_settings(form: FormData) -> dict[str, str]:
    is_table = format_by_id(form.text("format")).has_columns
    return {name: form.text(name) for name in _COLUMNS if is_table and form.text(name)}
