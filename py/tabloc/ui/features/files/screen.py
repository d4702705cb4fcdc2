"""The project's files: what each was taken for, and correcting that."""

import htpy as h

from tabloc.alignment.aligning import awaiting_alignment
from tabloc.errors import TablocError
from tabloc.formats.base import HIDDEN_SETTING, Shape
from tabloc.formats.registry import format_by_id
from tabloc.inline.syntaxes import FRAMEWORKS, GENERAL, SYNTAX_SETTING, all_syntaxes
from tabloc.model.locales import locale_name
from tabloc.project.erasing import check_may_erase
from tabloc.project.importing.adding import Displacement, correct_file, remove_file
from tabloc.store.files import FileRecord, Role
from tabloc.ui.components import (
    button,
    checkbox,
    dialog,
    empty_state,
    field,
    icon,
    icon_button,
    screen_head,
    select,
    table,
    text_input,
)
from tabloc.ui.components.format_fields import chosen_settings, format_fields
from tabloc.ui.components.pickers import LOCALE_LIST, folder_picker
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import typed_locale
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.files.displacing import ask_to_displace
from tabloc.ui.features.files.intake_remarks import report_intake

_MOST_IN_SIDEBAR = 40
_NO_SOURCE = "Its source file is not in the project. Add that, or correct this one."


def _given(workspace: Workspace) -> list[FileRecord]:
    """Each source, followed by its translations."""
    given = (record for record in workspace.files if not record.generated)
    return sorted(given, key=lambda record: (record.source or record.id, bool(record.source)))


def _warnings(record: FileRecord) -> list[str]:
    is_orphan = record.role is Role.TRANSLATION and record.source is None
    return list(filter(None, [record.problem, _NO_SOURCE if is_orphan else "", *record.notices]))


def _remarks(record: FileRecord) -> h.Node:
    said = [h.p(".warning-text")[icon("alert"), text] for text in _warnings(record)]
    return bool(said) and h.div(".file-remarks")[said]


def _languages(record: FileRecord) -> str:
    held = ", ".join(map(locale_name, record.held_locales))
    return f"{locale_name(record.locale)} → {held}" if held else locale_name(record.locale)


def _has_syntax(record: FileRecord) -> bool:
    return record.role is Role.SOURCE and record.shape != Shape.KEYLESS


def _syntax_label(record: FileRecord) -> str:
    known = all_syntaxes().get(record.syntax or GENERAL)
    return known.label if known else record.syntax


def _syntax_field(record: FileRecord) -> h.Element:
    chosen = record.settings.get(SYNTAX_SETTING, "")
    automatic = "Automatic" if chosen else f"Automatic: {_syntax_label(record)}"
    options = [("", automatic), *((name, one.label) for name, one in all_syntaxes().items())]
    hint = "The framework that loads it, which decides what is a placeholder or a plural."
    return field("Syntax", select(SYNTAX_SETTING, options, chosen), hint)


def _correct_button(record: FileRecord) -> h.Element:
    return icon_button("edit", f"Correct {record.path}", "files.show", {"file": record.id})


@region
async def sidebar(app: App) -> h.Node:
    workspace = app.workspace
    given = _given(workspace)
    items = (
        h.li(class_={"nested": record.source is not None})[
            h.button(
                ".side-item",
                type="button",
                data_action="files.focus",
                name="file",
                value=record.id,
                aria_pressed=str(workspace.filter.file == record.id).lower(),
                title="\n".join([record.path, *_warnings(record)]),
            )[
                h.span(".side-name")[h.bdi[record.path]],
                _warnings(record) and h.span(".warning-text")[icon("alert")],
                h.span(".hint")[f"{record.role.title()} · {_languages(record)}"],
            ],
            _correct_button(record),
        ]
        for record in given[:_MOST_IN_SIDEBAR]
    )
    everything = app.route._replace(screen="files").hash
    return h.section(".side-files")[
        h.h2["Files"],
        h.ul[items],
        len(given) > _MOST_IN_SIDEBAR and h.a(href=everything)[f"All {len(given):,} files"],
    ]


@action
async def focus(app: App, form: FormData) -> None:
    """Show a file's texts alone, or all of them again."""
    workspace = app.workspace
    record = _record(workspace, form)
    if record.source:
        workspace.set_filter(file=record.source, locale=record.locale)
    elif record.role is Role.SOURCE:
        workspace.set_filter(file=None if workspace.filter.file == record.id else record.id)
    else:
        await show(app, form)


@region
async def screen(app: App) -> h.Node:
    workspace = app.workspace
    paths = {record.id: record.path for record in workspace.files}
    unaligned = {record.id for record in awaiting_alignment(workspace.files)}
    rows = [
        (
            [
                h.strong[h.bdi[record.path]],
                _remarks(record),
            ],
            f"Translation of {paths[record.source]}" if record.source else record.role.title(),
            h.span(class_={"long-value": bool(record.held_locales)})[_languages(record)],
            format_by_id(record.format).label,
            _has_syntax(record) and _syntax_label(record),
            [
                record.id in unaligned
                and icon_button(
                    "rows", f"Align {record.path}", "aligning.start", {"file": record.id}
                ),
                _correct_button(record),
                icon_button(
                    "trash", f"Remove {record.path}", "files.ask_to_remove", {"file": record.id}
                ),
            ],
        )
        for record in _given(workspace)
    ]
    headings = ("File", "Role", "Language", "Format", "Syntax", "Actions")
    return h.div(".screen")[
        screen_head(
            "Files",
            "Add a file again to update it. Unchanged texts keep their work.",
            folder_picker(),
        ),
        table("Files", headings, rows, numbers_from=5)
        if rows
        else empty_state("No files", "Drop some anywhere on this page."),
    ]


def _record(workspace: Workspace, form: FormData) -> FileRecord:
    record = next((r for r in workspace.files if r.id == form.number("file")), None)
    if record is None:
        raise TablocError("That file is no longer in the project.")
    return record


@action
async def show(app: App, form: FormData) -> None:
    workspace = app.workspace
    record = _record(workspace, form)
    roles = [(role.value, role.title()) for role in Role]
    sources = [(source.id, source.path) for source in workspace.sources if source.id != record.id]
    held = next(iter(record.held_locales), "")
    body = [
        h.div(".field-pair")[
            field("Role", select("role", roles, record.role.value)),
            field("Language", text_input("locale", record.locale, list=LOCALE_LIST, required=True)),
        ],
        h.div(".only-for-translations")[
            field("Translation of", select("source", sources, record.source))
        ],
        record.shape == Shape.BILINGUAL
        and record.role is Role.SOURCE
        and field("Language of the translations in it", text_input("held", held, list=LOCALE_LIST)),
        _has_syntax(record) and _syntax_field(record),
        format_fields(record.format, record.settings),
        record.role is Role.SOURCE
        and h.p(".warning-text.only-for-translations")[
            icon("alert"), "A source that becomes a translation loses the edits made to its texts."
        ],
        _remarks(record),
    ]
    args = {"file": record.id}
    remove = button("Remove…", "files.ask_to_remove", args, kind="quiet", symbol="trash")
    app.show(dialog(record.path, body, action="files.correct", args=args, extra=remove))


@action
async def correct(app: App, form: FormData) -> None:
    workspace = app.workspace
    record = _record(workspace, form)
    held = typed_locale(form.text("held")) if form.text("held") else None
    role, locale = Role(form.text("role")), typed_locale(form.text("locale"))
    source = form.number("source")
    if role is Role.TRANSLATION and source and not form.flag("displace"):
        paths = {other.id: other.path for other in workspace.files}
        if displaced := [
            Displacement(record.path, other.path, paths[source], locale)
            for other in _given(workspace)
            if (other.source, other.locale) == (source, locale) and other.id != record.id
        ]:
            agreed = {**form.values, "displace": True}
            app.show(ask_to_displace(displaced, "files.correct", agreed))
            return
    syntax = form.text(SYNTAX_SETTING)
    meaning = {FRAMEWORKS: record.settings.get(FRAMEWORKS, ""), SYNTAX_SETTING: syntax}
    added = await correct_file(
        workspace.project,
        record.id,
        role=role,
        locale=locale,
        source=source,
        format_id=form.text("format"),
        settings=chosen_settings(form) | {name: value for name, value in meaning.items() if value},
        held_locale=None if held in record.held_locales else held,
    )
    reading = syntax, HIDDEN_SETTING in chosen_settings(form)
    if reading != (record.settings.get(SYNTAX_SETTING, ""), HIDDEN_SETTING in record.settings):
        from tabloc.repository.remembered import choose_reading  # Slow to import.

        await choose_reading(workspace.project, record.path, *reading)
    report_intake(workspace, added)
    workspace.relist()
    app.close_dialog()


@action
async def ask_to_remove(app: App, form: FormData) -> None:
    record = _record(app.workspace, form)
    lost = (
        "its texts, their translations and your edits. Unless you erase them, saved machine"
        " results stay, so adding it again costs nothing."
        if record.role is Role.SOURCE
        else "the translations that came from it."
    )
    body = [
        h.p[h.strong[h.bdi[record.path]], " leaves the project, with ", lost],
        checkbox("erase", "Erase for good the texts of all removed files"),
    ]
    args = {"file": record.id}
    app.show(
        dialog(
            "Remove file?", body, action="files.remove", args=args, submit="Remove", kind="danger"
        )
    )


@action
async def remove(app: App, form: FormData) -> None:
    workspace = app.workspace
    if form.flag("erase"):
        await check_may_erase(workspace.project)
    await remove_file(workspace.project, _record(workspace, form).id)
    if form.flag("erase"):
        await app.handle("erasing.erase", {})
    workspace.relist()
    app.close_dialog()
