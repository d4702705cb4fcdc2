"""The Memory screen: searching the memory, its TMX files, and using other projects' memories."""

import re
from dataclasses import dataclass
from functools import partial

import htpy as h

from tabloc.inline.plurals import flattened
from tabloc.memory.entries import ImportedMemory, MemoryEntry, imports_of, own_counts
from tabloc.memory.tmx_reading import TmxContents
from tabloc.model.locales import locale_name, same_language
from tabloc.model.runs import Runs, plain_text, spelled
from tabloc.project import memory
from tabloc.project.project import Project
from tabloc.ui.components import (
    button,
    dialog,
    icon_button,
    screen_head,
    search_input,
    select,
    slot,
    table,
)
from tabloc.ui.components.pickers import locale_options
from tabloc.ui.components.runs import RunViews, text_view
from tabloc.ui.components.upload import upload_button, uploaded
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.slow_value import SlowValue
from tabloc.ui.core.words import counted
from tabloc.ui.features.memory.lenders import lender_boxes

_MOST_HITS = 100
_MOST_LANGUAGES_NAMED = 6
_MOST_SHOWN = 3
_LONGEST_SHOWN = 100


@dataclass(slots=True)
class MemoryScreenState:
    phrase: str = ""
    locale: str = ""


class ConcordanceSearch(SlowValue[list[MemoryEntry]]):
    pass


def provenance(entry: MemoryEntry, locale: str) -> h.Node:
    """Where an entry comes from, and its language if that is not the one that was asked for."""
    variant = entry.locale if entry.locale != locale else ""
    review = "needs review" if entry.flagged else ""
    parts = filter(None, (entry.lender, entry.place, entry.key, variant, review))
    return [[" · " if place else "", h.bdi[part]] for place, part in enumerate(parts)]


@region
async def screen(app: App) -> h.Node:
    return h.div(".screen")[
        screen_head(
            "Translation memory",
            "What people wrote or confirmed. Exact matches are filled in free.",
            upload_button("Import TMX", "memory.import_file", ".tmx,.xml"),
            button("Export TMX", "memory.export", symbol="download"),
        ),
        slot("memory.concordance"),
        slot("memory.sources"),
        slot("memory.lenders"),
    ]


def _locales(app: App) -> list[str]:
    """The project's, and any other that an import holds."""
    own = app.workspace.settings.locales
    imported = (
        code for found in imports_of(app.workspace.project.database) for code in found.counts
    )
    others = (code for code in imported if not any(same_language(code, mine) for mine in own))
    return list(dict.fromkeys((*own, *others)))


def _search_box(phrase: str, handler: str) -> h.Element:
    hint = "Search sources and translations"
    return search_input(
        "phrase", phrase, handler, dir="auto", aria_label="Word or phrase", placeholder=hint
    )


@region
async def concordance(app: App) -> h.Node:
    workspace, search = app.workspace, app.workspace.state(MemoryScreenState)
    async with workspace.project.reading():
        locales = _locales(app)
    wanted = (search.locale, workspace.filter.locale, *locales)
    locale = next((code for code in wanted if code in locales), "")
    hits: list[MemoryEntry] | None = []
    if search.phrase and locale:
        question = (search.phrase, locale, workspace.project.database.revision)
        work = partial(_hits, workspace.project, search.phrase, locale)
        hits = await workspace.state(ConcordanceSearch).get(app, question, work)
    options = locale_options(locales)
    return [
        h.div(".screen-search", role="search")[
            _search_box(search.phrase, "memory.search"),
            bool(options)
            and select(
                "locale", options, locale, aria_label="Language", data_change="memory.search"
            ),
        ],
        _hits_view(hits, search.phrase, locale) if search.phrase else None,
    ]


@action
async def search(app: App, form: FormData) -> None:
    state = app.workspace.state(MemoryScreenState)
    state.locale = form.text("locale") or state.locale
    if "phrase" in form.values:
        state.phrase = form.text("phrase")


async def _hits(project: Project, phrase: str, locale: str) -> list[MemoryEntry]:
    hits: list[MemoryEntry] = []
    async with memory.opened_memory(project) as opened:
        for source_locale in memory.source_locales_of(project):
            hits += await opened.concordance(phrase, source_locale, locale, _MOST_HITS + 1)
    return list(dict.fromkeys(hits))


def _hits_view(hits: list[MemoryEntry] | None, phrase: str, locale: str) -> h.Node:
    if not hits:
        said = "Searching…" if hits is None else "Nothing in the memory holds that."
        return h.p(".hint", role="status")[said]
    rows = (
        (
            _marked(entry.source, entry.source_locale, phrase),
            _marked(entry.target, entry.locale, phrase),
            h.span(".hint")[provenance(entry, locale)],
        )
        for entry in hits[:_MOST_HITS]
    )
    return h.div(".concordance")[
        table("Search results", ("Source", locale_name(locale), "From"), rows),
        len(hits) > _MOST_HITS and h.p(".hint")[f"These are the first {_MOST_HITS}."],
    ]


def _marked(runs: Runs, locale: str, phrase: str) -> h.Element:
    pattern = re.compile("({})".format(r"\s+".join(map(re.escape, phrase.split()))), re.IGNORECASE)
    general = flattened(runs)
    if pattern.search(plain_text(general)) or not pattern.search(plain_text(runs)):
        runs = general

    def marked(text: str) -> h.Node:
        pieces = enumerate(pattern.split(text))
        return [h.mark[piece] if place % 2 else piece for place, piece in pieces]

    return text_view(locale)[RunViews(words=marked).of(runs)]


@action
async def show_search(app: App, form: FormData) -> None:
    """The same search in a dialog, so that the grid keeps its place."""
    app.workspace.state(MemoryScreenState).phrase = ""
    body = [_search_box("", "memory.search_in_dialog"), h.div(id="memory-hits")]
    app.show(dialog("Search the memory", body, wide=True))


@action
async def search_in_dialog(app: App, form: FormData) -> None:
    workspace, state = app.workspace, app.workspace.state(MemoryScreenState)
    phrase, locale = form.text("phrase"), workspace.filter.locale
    state.phrase = phrase
    hits = await _hits(workspace.project, phrase, locale) if phrase else []
    if phrase == state.phrase:  # Or else more has been typed meanwhile.
        app.patch(h.div(id="memory-hits")[phrase and _hits_view(hits, phrase, locale)])


def _languages(counts: dict[str, int]) -> str:
    names = [locale_name(code) for code in counts]
    return ", ".join(names) if len(names) <= _MOST_LANGUAGES_NAMED else f"{len(names)} languages"


def _import_row(found: ImportedMemory) -> list[h.Node]:
    args = {"id": found.id, "name": found.name}
    return [
        h.bdi[found.name],
        _languages(found.counts),
        f"{sum(found.counts.values()):,}",
        icon_button("trash", f"Remove {found.name}", "memory.ask_to_remove", args),
    ]


@region
async def sources(app: App) -> h.Node:
    project = app.workspace.project
    async with project.reading():
        own, imports = own_counts(project.database), imports_of(project.database)
    languages = _languages({locale: count for (_, locale), count in own.items()})
    rows: list[list[h.Node]] = [
        ["This project's texts", languages or "None yet", f"{sum(own.values()):,}", None],
        *map(_import_row, imports),
    ]
    headings = ("Source", "Languages", "Translations", "Actions")
    return [h.h3["In this memory"], table("In this memory", headings, rows, numbers_from=2)]


@dataclass(slots=True)
class _Replacing:
    read: TmxContents | None = None


@action
async def import_file(app: App, form: FormData) -> None:
    project = app.workspace.project
    read = await memory.read_memory(project, *uploaded(form))
    if not (removed := await memory.removed_by(project, read)):
        return await _store(app, read)
    app.workspace.state(_Replacing).read = read
    body = [
        h.p[
            "The memory has an import named ",
            h.bdi[read.name],
            f". Replacing it removes {counted(len(removed), 'translation')} that the new file"
            " lacks or words otherwise, such as for:",
        ],
        *(h.p[h.q[h.bdi[spelled(one)[:_LONGEST_SHOWN]]]] for one in removed[:_MOST_SHOWN]),
        h.p["To keep both, rename the new file. Texts that were filled already stay."],
    ]
    title = "Replace this import?"
    return app.show(dialog(title, body, action="memory.replace", submit="Replace", kind="danger"))


@action
async def replace(app: App, form: FormData) -> None:
    waiting = app.workspace.state(_Replacing)
    read, waiting.read = waiting.read, None
    app.close_dialog()
    if read:
        await _store(app, read)


async def _store(app: App, read: TmxContents) -> None:
    await memory.store_memory(app.workspace.project, read)
    count = sum(len(targets) for _, targets in read.units)
    left_out = f" Left out {read.machine:,} that a machine made." if read.machine else ""
    app.toast(f"Imported {counted(count, 'translation')}.{left_out}", "success")


@action
async def ask_to_remove(app: App, form: FormData) -> None:
    body = h.p[h.bdi[form.text("name")], " leaves the memory. Texts filled from it stay."]
    args = {"id": form["id"]}
    title = "Remove this import?"
    app.show(dialog(title, body, action="memory.remove", args=args, submit="Remove", kind="danger"))


@action
async def remove(app: App, form: FormData) -> None:
    await memory.remove_import(app.workspace.project, form["id"])
    app.close_dialog()


@action
async def export(app: App, form: FormData) -> None:
    app.download("memory.tmx", await memory.export_tmx(app.workspace.project))


@region
async def lenders(app: App) -> h.Node:
    workspace = app.workspace
    async with workspace.project.reading():
        used = memory.lenders_of(workspace.project)
    return h.section(".lenders")[
        h.h3["Other projects' memories"],
        h.p(".hint")[
            "One that you tick is searched, fills exact matches, and gives your provider examples"
            " unless it must stay on this device. It is only read, and is never"
            " part of this project's TMX or project file."
        ],
        await lender_boxes(app, used, "memory.borrow"),
    ]


@action
async def borrow(app: App, form: FormData) -> None:
    await memory.set_lender(app.workspace.project, form.text("project"), used=form.flag("used"))
