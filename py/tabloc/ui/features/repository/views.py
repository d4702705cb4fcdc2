"""The dialogs and notices of a repository: choosing it, what was found, and what changed."""

from collections.abc import Mapping, Sequence

import htpy as h

from tabloc.errors import FormatError, UnsureEncodingError
from tabloc.formats.base import MAX_UNPACKED_BYTES
from tabloc.project.importing.translations import unrecorded
from tabloc.repository.config import Config, FileRule
from tabloc.repository.folder import CONFIG, LOCK
from tabloc.repository.layout import SourceFile
from tabloc.repository.reading import Reading
from tabloc.ui.components import button, checkbox, dialog, field, listed, notice, text_input
from tabloc.ui.components.pickers import LOCALE_LIST, picker
from tabloc.ui.components.upload import upload_button
from tabloc.ui.core.project_list import ProjectSummary
from tabloc.ui.core.words import counted
from tabloc.ui.features.files.intake_remarks import TAKEN_AS_PEOPLES, intake_remarks


def choosing(title: str, why: str = "") -> h.Element:
    body = [
        h.p[why]
        if why
        else h.p[
            "Tabloc finds the source files and their translations, and keeps them in step with ",
            h.code[CONFIG],
            " and ",
            h.code[LOCK],
            ", as its command line does. The files are read on this device.",
        ],
        h.div(".folder-way.in-place")[
            button("Choose the folder", kind="primary", symbol="folder", data_pick_folder=True),
            h.p(".hint")["It is remembered, and written in place after you have seen the changes."],
        ],
        h.div(".folder-way")[
            picker("Upload the folder", "upload", webkitdirectory=True, data_upload_folder=True),
            upload_button("Upload a zip", "folder.unzip", ".zip", MAX_UNPACKED_BYTES),
            h.p(".hint")["You get the changed files back as a zip, to unpack over the folder."],
        ],
    ]
    return dialog(title, body)


def offer_existing(name: str, entry: ProjectSummary) -> h.Element:
    body = h.p[
        h.strong[h.bdi[name]],
        " has the texts of your project ",
        h.strong[h.bdi[entry.title]],
        ". Continue there to keep your edits and saved results. A second project would pay again"
        " for whatever has not been written to the folder.",
    ]
    return dialog(
        "This repository has a project",
        body,
        action="folder.use_project",
        args={"project": entry.id},
        submit="Continue there",
        extra=button("Make a second project", "folder.new_project"),
    )


def ask_if_same(name: str, project: str) -> h.Element:
    body = h.p[
        h.strong[h.bdi[name]],
        " lacks many source texts of the project ",
        h.strong[h.bdi[project]],
        ", and may be a different repository. If it is read here, its texts and settings replace"
        " the project's.",
    ]
    return dialog(
        "A different repository?",
        body,
        action="folder.new_project",
        submit="Open as a new project",
        extra=button("Read it here", "folder.use_project"),
    )


def layout(
    name: str, config: Config, files: Sequence[SourceFile], existing: Mapping[str, set[str]]
) -> h.Element:
    """`existing` has the languages that each rule's source has translations in."""
    rules = [*config.files, FileRule("")]
    body = [
        h.div(".folder-languages")[
            field("Translate into", text_input("locales", ", ".join(config.all_locales))),
            field("Source language", text_input("source", config.source_locale, list=LOCALE_LIST)),
            button("Search again", "folder.search"),
        ],
        h.p[
            "Each row names source files, and where their translations go. ",
            h.code["{locale}"],
            " is the language, ",
            h.code["*"],
            " any name, and ",
            h.code["**/"],
            " any folders.",
        ]
        if config.files
        else notice("No usual layout was found in this language. Name the files below."),
        h.div(".folder-rules")[
            (
                _rule(number, rule, [f.path for f in files if f.rule == rule], existing)
                for number, rule in enumerate(rules)
            )
        ],
    ]
    again = button("Update the list", "folder.revise")
    title = f"Files in {name}"
    return dialog(title, body, action="folder.settle", submit="Read them", extra=again, wide=True)


def _rule(
    number: int, rule: FileRule, paths: Sequence[str], existing: Mapping[str, set[str]]
) -> h.Element:
    source, target = (f"{side} {number + 1}" for side in ("Source", "Translations"))
    found = counted(len(paths), "file") if paths else "No file matches"
    if locales := existing.get(rule.source):
        found += f", with translations in {', '.join(sorted(locales))}"
    examples = ("" if rule.source else text for text in ("text/en.json", "text/{locale}.json"))
    return h.div(".folder-rule")[
        checkbox(f"use{number}", "", checked=True, aria_label=f"Use row {number + 1}"),
        text_input(f"source{number}", rule.source, aria_label=source, placeholder=next(examples)),
        text_input(f"target{number}", rule.target, aria_label=target, placeholder=next(examples)),
        h.details[h.summary[found], listed([h.bdi[path] for path in paths])]
        if paths
        else h.p(".hint")[found if rule.source else "Fill this row in to add other files."],
    ]


def error_view(error: FormatError) -> h.Node:
    if not isinstance(error, UnsureEncodingError):
        return str(error)
    args = {"path": error.path, "readings": list(error.readings.items())}
    offer = button("Choose its encoding…", "folder_encoding.ask", args, kind="link")
    return [str(error), " ", offer]


def remarks(reading: Reading) -> list[h.Node]:
    untouched = {f"{one.path}: {one.problem}": None for one in reading.translations if one.problem}
    return [*map(error_view, reading.errors), *untouched, *intake_remarks(reading)]


def _taken_in(reading: Reading) -> str:
    taken = f" Took in {counted(reading.adopted, 'translation')}"
    is_assumed = reading.contents[LOCK] is None and any(map(unrecorded, reading.translations))
    return f"{taken}. {TAKEN_AS_PEOPLES}" if is_assumed else f"{taken} by people."


def account(reading: Reading) -> h.Node:
    changes = reading.changes
    texts: list[h.Node] = [
        [f"{kind.title()}: ", h.bdi[text.key], " in ", h.bdi[text.path]]
        for kind, named in changes.kinds().items()
        for text in named
    ]
    return [
        h.strong[f"Read {counted(len(reading.sources), 'source file')}."],
        f" Source texts: {changes.summary}." if texts else " No source text has changed.",
        bool(reading.adopted) and _taken_in(reading),
        bool(texts) and h.details(".folder-changes")[h.summary["Which texts"], listed(texts)],
        listed(remarks(reading)),
    ]
