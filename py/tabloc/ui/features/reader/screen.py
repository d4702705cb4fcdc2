"""Reading a conversation: its screen and toolbar, folding, and the bilingual export."""

import htpy as h

from tabloc.model.locales import common_locales, locale_name
from tabloc.project.configuring import configure
from tabloc.providers.registry import PROVIDERS
from tabloc.reader.bilingual import bilingual
from tabloc.reader.conversation import Messages, SectionKind
from tabloc.reader.stored import messages_of
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.ui.components import button, select
from tabloc.ui.components.pickers import provider_picker
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import counted, file_name
from tabloc.ui.features.reader import sending
from tabloc.ui.features.reader.state import PARAGRAPHS_AT_FIRST, ReaderMode, pages_of, reader_state
from tabloc.ui.features.reader.views import MessageViews, pager


async def _messages(app: App) -> Messages:
    project = app.workspace.project
    async with project.reading():
        return messages_of(project)


@region
async def screen(app: App) -> h.Node:
    messages, settings = await _messages(app), app.workspace.settings
    if not messages:
        return None
    reading, pages = reader_state(app), pages_of(messages)
    page = min(reading.view.page, len(pages) - 1)
    views = MessageViews(reading, settings.source_locale, settings.locales[0])
    is_wide = reading.view.mode == ReaderMode.BOTH
    # Each page is another element, and so starts at its top.
    return h.div(".reader", id=f"reader-page-{page}", tabindex=0)[
        h.div(class_=["conversation", {"wide": is_wide}])[
            pager(pages, page, "top"),
            [await views.message(number, messages[number]) for number in pages[page]],
            pager(pages, page, "bottom"),
        ]
    ]


@region
async def toolbar(app: App) -> h.Node:
    settings = app.workspace.settings
    if not settings.conversation:
        return None
    mode = reader_state(app).view.mode
    modes = (
        button(one, "reader.set_mode", {"mode": one}, aria_pressed=str(one == mode).lower())
        for one in ReaderMode
    )
    return h.div(".toolbar.reader-toolbar")[
        h.div(".reader-languages")[
            _language("source_locale", "Language of the conversation", settings.source_locale),
            h.span(aria_hidden="true")["→"],
            _language("locale", "Your language", settings.locales[0]),
        ],
        provider_picker(settings.provider, [p for p in PROVIDERS.values() if p.id != PSEUDO]),
        app.route.screen == "reader" and h.div(".segments", role="group", aria_label="Show")[modes],
    ]


def _language(name: str, label: str, chosen: str) -> h.Element:
    known = sorted((locale_name(code), code) for code in {*common_locales(), chosen})
    options = [(code, title) for title, code in known]
    return select(name, options, chosen, aria_label=label, data_change="reader.set_language")


@action
async def set_language(app: App, form: FormData) -> None:
    if locale := form.text("locale"):
        await configure(app.workspace.project, locales=(locale,))
        await app.host.projects.set_preference(sending.LAST_LANGUAGE, locale)
    else:
        await configure(app.workspace.project, source_locale=form.text("source_locale"))


@action
async def set_mode(app: App, form: FormData) -> None:
    reading = reader_state(app)
    reading.view.mode = ReaderMode(form["mode"])
    reading.view.originals.clear()
    reading.keep_view()


@action
async def turn(app: App, form: FormData) -> None:
    reading = reader_state(app)
    reading.view.page = form.number("page") or 0
    reading.keep_view()


@action
async def show_more(app: App, form: FormData) -> None:
    shown, key = reader_state(app).shown, form.text("key")
    shown[key] = shown.get(key, PARAGRAPHS_AT_FIRST) + 2 * PARAGRAPHS_AT_FIRST


@action
async def unfold(app: App, form: FormData) -> None:
    reading, key, messages = reader_state(app), form.text("key"), await _messages(app)
    reading.view.unfolded = [*_without(reading.view.unfolded, key), key]
    reading.keep_view()
    number, section = map(int, key.split("-"))
    is_prose = messages[number].sections[section].kind is SectionKind.REASONING
    if is_prose and reading.view.mode != ReaderMode.ORIGINAL:
        sending.ask_for(app, key)


@action
async def fold(app: App, form: FormData) -> None:
    reading, key = reader_state(app), form.text("key")
    reading.translations.drop(key)
    reading.shown.pop(key, None)
    reading.view.unfolded = _without(reading.view.unfolded, key)
    reading.view.originals = _without(reading.view.originals, key)
    reading.keep_view()


@action
async def translate(app: App, form: FormData) -> None:
    reading, key = reader_state(app), form.text("key")
    if reading.view.mode == ReaderMode.ORIGINAL:
        reading.view.mode = ReaderMode.TRANSLATION
    reading.view.originals = _without(reading.view.originals, key)
    reading.keep_view()
    sending.ask_for(app, key)


@action
async def stop(app: App, form: FormData) -> None:
    reader_state(app).translations.drop(form.text("key"))


@action
async def flip(app: App, form: FormData) -> None:
    reading, key = reader_state(app), form.text("key")
    old = reading.view.originals
    reading.view.originals = _without(old, key) if key in old else [*old, key]
    reading.keep_view()


def _without(keys: list[str], key: str) -> list[str]:
    return [other for other in keys if other != key]


@action
async def export(app: App, form: FormData) -> None:
    settings, translations = app.workspace.settings, reader_state(app).translations
    markdown, untranslated = await bilingual(settings.name, await _messages(app), translations)
    app.download(file_name(settings.name, f".{settings.locales[0]}.md"), markdown.encode())
    if untranslated:
        app.toast(f"Exported, with {counted(untranslated, 'paragraph')} in the original only.")
