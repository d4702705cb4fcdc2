"""The Terms screen, and the side panel's list of the terms in a text."""

from dataclasses import dataclass

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.model.runs import fingerprint
from tabloc.project.editing.rows import Row
from tabloc.project.memory import source_locales_of
from tabloc.project.terms import (
    change_terms,
    import_terms,
    link_glossary,
    linked_glossaries,
    list_terms,
    terms_of,
)
from tabloc.repository.state import terms_from_file
from tabloc.terms import table as csv
from tabloc.terms import tbx
from tabloc.terms.glossary import MAX_TERM_LENGTH, Rule, Term
from tabloc.ui.components import (
    badge,
    button,
    dialog,
    empty_state,
    field,
    icon_button,
    screen_head,
    search_input,
    select,
    table,
    text_input,
)
from tabloc.ui.components.upload import upload_button, uploaded
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import insert_text, item, section, selected_row
from tabloc.ui.core.words import counted
from tabloc.ui.features.memory.lenders import lender_boxes

_MOST_SHOWN = 200
_RULES = {
    Rule.REQUIRED: ("Required", "success"),
    Rule.FORBIDDEN: ("Forbidden", "danger"),
    Rule.KEEP: ("Do not translate", "info"),
}


@dataclass(slots=True)
class TermsState:
    phrase: str = ""


def _language(locale: str) -> str:
    return locale_name(locale) if locale else "All languages"


def _term_row(term: Term, lender: str) -> list[h.Node]:
    name, args = term.source or term.target, {"term": term}
    # With an id, a button that has the focus stays with its term when rows come and go.
    key = fingerprint("\0".join(term.identity))
    return [
        h.strong[h.bdi[term.source]] if term.source else h.span(".hint")["Any text"],
        h.bdi(lang=term.locale or None)[term.target],
        _language(term.locale),
        badge(*_RULES[term.rule]),
        h.span(".hint", dir="auto")[term.note],
        h.span(".hint")["From ", h.bdi[lender]]
        if lender
        else [
            icon_button("edit", f"Edit {name}", "terms.show", args, id=f"edit-{key}"),
            icon_button("trash", f"Remove {name}", "terms.ask_to_remove", args, id=f"drop-{key}"),
        ],
    ]


@region
async def screen(app: App) -> h.Node:
    terms, phrase = await list_terms(app.workspace.project), app.workspace.state(TermsState).phrase
    linked = await linked_glossaries(app.workspace.project)
    return h.div(".screen")[
        screen_head(
            "Terms",
            "A provider is told only the terms that occur in a text.",
            upload_button("Import terms", "terms.import_file", ".tbx,.xml,.csv,.tsv,.txt,.xlsx"),
            bool(terms)
            and [
                button(f"Export {kind}", "terms.export", {"as": kind}, symbol="download")
                for kind in ("TBX", "CSV")
            ],
            button("Add a term", "terms.show", kind="primary", symbol="plus", id="add-term"),
        ),
        _listing(linked.terms | dict.fromkeys(terms, ""), phrase)
        if terms or linked.terms
        else empty_state(
            "No terms", "Add the words that must, or must not, be translated one way."
        ),
        h.section(".lenders")[
            h.h3["Other projects' glossaries"],
            h.p(".hint")[
                "The terms of one that you tick hold here too, after this project's own. They are"
                " changed in that project, and are no part of this one's TBX or CSV."
            ],
            await lender_boxes(app, linked.projects, "terms.borrow"),
            (h.p(".remark", role="status")[remark] for remark in linked.remarks),
        ],
    ]


@action
async def borrow(app: App, form: FormData) -> None:
    await link_glossary(app.workspace.project, form.text("project"), used=form.flag("used"))


def _listing(terms: dict[Term, str], phrase: str) -> h.Node:
    """Each term has the name of its lender, or none."""
    wanted = phrase.casefold()
    found = [t for t in terms if wanted in f"{t.source}\0{t.target}\0{t.note}".casefold()]
    found.sort(key=lambda term: (term.source or term.target).casefold())
    count = counted(len(found), "term")
    label = "Search terms"
    headings = ("Term", "Translation", "Language", "Rule", "Note", "Actions")
    rows = (_term_row(term, terms[term]) for term in found[:_MOST_SHOWN])
    return [
        h.div(".screen-search", role="search")[
            search_input("phrase", phrase, "terms.search", aria_label=label, placeholder=label),
            h.span(".hint")[f"{_MOST_SHOWN} of {count}" if len(found) > _MOST_SHOWN else count],
        ],
        bool(found) and h.div(".term-list")[table("Terms", headings, rows, numbers_from=5)],
    ]


@action
async def search(app: App, form: FormData) -> None:
    app.workspace.state(TermsState).phrase = form.text("phrase")


def _named(form: FormData) -> Term | None:
    given = form.values.get("term")
    return Term(Rule(given[0]), *given[1:]) if given else None


@action
async def show(app: App, form: FormData) -> None:
    workspace, old = app.workspace, _named(form)
    term = old or Term(Rule.REQUIRED, "", "", workspace.filter.locale)
    locales = dict.fromkeys(("", *workspace.settings.locales, term.locale))
    rules = [(rule, label) for rule, (label, _) in _RULES.items()]
    words = {"maxlength": MAX_TERM_LENGTH, "dir": "auto"}
    body = h.div(".term-fields")[
        field("Term", text_input("source", term.source, **words)),
        field("Rule", select("rule", rules, term.rule)),
        field("Translation", text_input("target", term.target, **words)),
        field("Language", select("locale", [(c, _language(c)) for c in locales], term.locale)),
        field("Note", text_input("note", term.note, dir="auto"), "For people. It is never sent."),
    ]
    title = "Edit term" if old else "Add a term"
    app.show(dialog(title, body, action="terms.save", args=old and {"term": old}))


@action
async def save(app: App, form: FormData) -> None:
    """The dialog hides the language of a do-not-translate term: a new one holds for them all."""
    old, rule = _named(form), Rule(form["rule"])
    locale = form.text("locale")
    if rule is Rule.KEEP:
        locale = old.locale if old and old.rule is rule else ""
    term = Term(rule, form.text("source"), form.text("target"), locale, form.text("note"))
    await change_terms(app.workspace.project, [term], [old] if old else [])
    app.close_dialog()
    if old != term:
        await _warn_if_from_file(app, old)


async def _warn_if_from_file(app: App, term: Term | None) -> None:
    if term in await terms_from_file(app.workspace.project):
        said = "The repository's glossary file will bring the old term back. Change it there too."
        app.toast(said, "warning")


@action
async def ask_to_remove(app: App, form: FormData) -> None:
    if term := _named(form):
        body = h.p[h.bdi[term.source or term.target], " leaves the glossary."]
        title, args = "Remove this term?", {"term": term}
        app.show(
            dialog(title, body, action="terms.remove", args=args, submit="Remove", kind="danger")
        )


@action
async def remove(app: App, form: FormData) -> None:
    await change_terms(app.workspace.project, remove=filter(None, [_named(form)]))
    app.close_dialog()
    await _warn_if_from_file(app, _named(form))


@action
async def import_file(app: App, form: FormData) -> None:
    held, new = await import_terms(app.workspace.project, *uploaded(form))
    known = f" The glossary had the other {held - new:,} already." if new < held else ""
    app.toast(f"Imported {counted(new, 'term')}.{known}", "success")


@action
async def export(app: App, form: FormData) -> None:
    project = app.workspace.project
    if not (terms := await list_terms(project)):
        raise TablocError("The glossary is empty.")
    if form.text("as") == "CSV":
        return app.download("terms.csv", csv.write(terms))
    async with project.reading():
        return app.download("terms.tbx", tbx.write(terms, source_locales_of(project)[0]))


@region
async def panel(app: App) -> h.Node:
    if (row := await selected_row(app)) is None or not row.locale:
        return None
    terms = await terms_of(app.workspace.project, row.block.source, row.locale)
    add = button("Add a term", "terms.show", kind="link")
    return section("Terms", [_term_item(row, term) for term in terms], aside=add)


def _term_item(row: Row, term: Term) -> h.Element:
    target = h.bdi(lang=row.locale)[term.target]
    body = h.p(".text")[
        h.bdi[term.source],
        term.target and [" → ", h.s[target] if term.rule is Rule.FORBIDDEN else h.strong[target]],
    ]
    details: h.Node = [badge(*_RULES[term.rule]), " ", h.bdi[term.note]]
    if term.rule is Rule.FORBIDDEN:
        return item(body, details)
    put = insert_text(row, (term.target or term.source,), "term")
    return item(body, details, button("Insert", kind="small", **put))
