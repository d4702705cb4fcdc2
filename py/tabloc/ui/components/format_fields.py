"""The form fields for a file's format and columns."""

from collections.abc import Mapping

import htpy as h

from tabloc.formats.base import HIDDEN_SETTING, SHEETS_SETTING, TEXT_COLUMNS_SETTING
from tabloc.formats.decoding import BEST_GUESS, SETTING
from tabloc.formats.registry import FORMATS, format_by_id
from tabloc.ui.components import checkbox, field, select, text_input
from tabloc.ui.core.handlers import FormData

_COLUMNS = {
    f"{role}_column": f"{role.title()} column" for role in ("key", "source", "target", "note")
}
_OF_WORKBOOKS = {SHEETS_SETTING: "Sheets", TEXT_COLUMNS_SETTING: "Columns to translate"}
_ENCODINGS = {
    "": "Automatic",
    BEST_GUESS: "Best guess, even if unsure",
    **{
        name: f"{label} ({name})"
        for name, label in (
            *(("cp1256", "Arabic"), ("cp1257", "Baltic"), ("cp1250", "Central European")),
            *(("iso8859-2", "Central European"), ("gb18030", "Chinese, Simplified")),
            *(("big5hkscs", "Chinese, Traditional"), ("cp1251", "Cyrillic")),
            *(("koi8-r", "Cyrillic"), ("koi8-u", "Cyrillic"), ("cp1253", "Greek")),
            *(("cp1255", "Hebrew"), ("cp932", "Japanese"), ("euc_jis_2004", "Japanese")),
            *(("cp949", "Korean"), ("cp874", "Thai"), ("cp1254", "Turkish")),
            *(("cp1258", "Vietnamese"), ("cp1252", "Western"), ("mac-roman", "Western")),
        )
    },
}


def encoding_field(chosen: str, readings: Mapping[str, str] | None = None) -> h.Element:
    """`readings` has a passage of the file in each of its likely encodings, which come first."""
    likely = {name: f"“{passage}” ({name})" for name, passage in (readings or {}).items()}
    options = _ENCODINGS | {chosen: _ENCODINGS.get(chosen, chosen)}
    if likely:  # None is chosen beforehand: the first is as likely to be wrong.
        others = {name: label for name, label in options.items() if name and name not in likely}
        options = {"": "Choose…"} | likely | others
    hint = "For a file that is not Unicode and does not name its own."
    return field("Encoding", select(SETTING, options.items(), chosen, required=bool(likely)), hint)


def format_fields(
    format_id: str, settings: Mapping[str, str], readings: Mapping[str, str] | None = None
) -> h.Node:
    formats = (
        h.option(
            value=kind.id,
            selected=kind.id == format_id,
            data_columns=kind.has_columns,
            data_sheets=kind.has_sheets,
            data_hidden=kind.has_hidden,
        )[kind.label]
        for kind in sorted(FORMATS.values(), key=lambda kind: kind.label.casefold())
    )
    includes_hidden = bool(settings.get(HIDDEN_SETTING))
    columns = (
        field(label, text_input(name, settings.get(name, ""), placeholder="Automatic"))
        for name, label in _COLUMNS.items()
    )
    parts = (
        field(label, text_input(name, settings.get(name, ""), placeholder="All"))
        for name, label in _OF_WORKBOOKS.items()
    )
    return [
        field("Format", h.select(".input", name="format")[formats]),
        h.div(".not-for-office-files")[encoding_field(settings.get(SETTING, ""), readings)],
        h.div(".only-for-office-files")[
            checkbox(HIDDEN_SETTING, "Include hidden content", checked=includes_hidden),
            h.p(".hint")["Hidden text, slides, sheets, rows and columns are then sent too."],
        ],
        h.div(".only-for-workbooks")[
            h.div(".field-pair")[parts],
            h.p(".hint")["Separate them with commas. Give a column's heading or its letter."],
        ],
        h.div(".only-for-tables")[
            h.div(".field-pair")[columns],
            h.p(".hint")["Give a column's heading, or its number from 1."],
        ],
    ]


def chosen_settings(form: FormData) -> dict[str, str]:
    kind = format_by_id(form.text("format"))
    names = [SETTING, *(_COLUMNS if kind.has_columns else ())]
    names += _OF_WORKBOOKS if kind.has_sheets else ()
    hidden = {HIDDEN_SETTING: "true"} if kind.has_hidden and form.flag(HIDDEN_SETTING) else {}
    return {name: form.text(name) for name in names if form.text(name)} | hidden
