"""Opening a transcript: as a new conversation, or as more of a stored one."""

import dataclasses
import json
from collections.abc import Sequence
from contextlib import suppress

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import ProviderSettings
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.registry import make_provider
from tabloc.reader import stored
from tabloc.reader.account_export import ExportedChat, chats_in
from tabloc.reader.conversation import Conversation, Messages, joined, opening_of, title_of
from tabloc.reader.export_signs import check_export_size, is_export
from tabloc.reader.languages import readers_locale, source_locale
from tabloc.reader.reading import read_file, read_pasted
from tabloc.ui.components import dialog, does, field, search_input
from tabloc.ui.core.app import App
from tabloc.ui.core.device import default_provider
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.route import Route
from tabloc.ui.core.words import counted
from tabloc.ui.features.projects import home, privacy
from tabloc.ui.features.reader.home import chooser
from tabloc.ui.features.reader.sending import LAST_LANGUAGE, LAST_PROVIDER
from tabloc.ui.features.reader.state import pages_of, reader_state

_MOST_CHOICES = 100


@dataclasses.dataclass(slots=True)
class _Offered:
    chats: list[ExportedChat] = dataclasses.field(default_factory=list)


@action
async def show(app: App, form: FormData) -> None:
    body = field(
        "Text or transcript",
        h.textarea(".input", name="text", rows=12, dir="auto", spellcheck="false", required=True),
        "Plain text, Markdown, or a chat in OpenAI's or Anthropic's JSON. Nothing is sent yet.",
    )
    app.show(
        dialog(
            "Read a conversation",
            body,
            action="reader_opening.paste",
            submit="Read",
            extra=chooser("Open a file"),
            wide=True,
        )
    )


@action
async def paste(app: App, form: FormData) -> None:
    await open_conversation(app, read_pasted(form["text"]))


@action
async def upload(app: App, form: FormData) -> None:
    name = form.text("name")
    check_export_size(name, form.number("size") or 0)
    if is_export(name, form.blobs[0]):
        await open_exports(app, [(name, form.blobs[0])])
    else:
        await open_conversation(app, read_file(name, form.blobs[0]))


async def open_exports(app: App, files: Sequence[tuple[str, bytes]]) -> None:
    chats = [chat for file in files for chat in await chats_in(*file)]
    if len(chats) == 1:
        await open_conversation(app, read_pasted(chats[0].text, chats[0].title))
        return
    app.state(_Offered).chats = sorted(chats, key=lambda chat: chat.changed, reverse=True)
    body = [
        h.p[
            f"This export has {counted(len(chats), 'conversation')}. Only the one you open is kept."
        ],
        search_input(
            "phrase",
            "",
            "reader_opening.search",
            aria_label="Search the titles",
            placeholder="Search the titles",
        ),
        _choices(app, ""),
    ]
    app.show(dialog("Choose a conversation", body))


def _choices(app: App, phrase: str) -> h.Element:
    chats = enumerate(app.state(_Offered).chats)
    found = [(n, chat) for n, chat in chats if phrase.casefold() in chat.title.casefold()]
    rest = len(found) - _MOST_CHOICES
    return h.div(".chat-choices", id="chat-choices")[
        (
            h.button(".side-item", does("reader_opening.choose", {"chat": n}), type="button")[
                h.span(".side-name")[h.bdi[chat.title]], h.span[chat.changed[:10]]
            ]
            for n, chat in found[:_MOST_CHOICES]
        ),
        rest > 0 and h.p(".hint")[f"Search to find the {rest:,} older ones."],
        not found and h.p(".hint")["No title has that."],
    ]


@action
async def search(app: App, form: FormData) -> None:
    app.patch(_choices(app, form.text("phrase")))


@action
async def choose(app: App, form: FormData) -> None:
    offered = app.state(_Offered)
    chat = offered.chats[form["chat"]]
    await open_conversation(app, read_pasted(chat.text, chat.title))
    offered.chats = []


async def open_conversation(app: App, conversation: Conversation) -> None:
    if found := await _find(app, conversation.messages):
        await _continue(app, *found, conversation.messages)
    else:
        await _create(app, conversation)
    app.close_dialog()


async def _find(app: App, messages: Messages) -> tuple[str, Messages] | None:
    """The stored conversation that shares the most with these messages, and what it holds."""
    opening, found = opening_of(messages), []
    for entry in await app.host.projects.entries():
        if entry.summary.get("conversation") == opening:
            with suppress(TablocError):  # A damaged one must not bar a fresh copy.
                old = await _read(Project(app.host.projects.storage(entry.id)))
                if old and joined(old, messages):
                    found.append((entry.id, old))
    return max(found, key=lambda pair: min(len(pair[1]), len(messages)), default=None)


async def _read(project: Project) -> Messages:
    try:
        async with project.reading():
            return stored.messages_of(project)
    finally:
        await project.close()


async def _continue(app: App, project_id: str, old: Messages, new: Messages) -> None:
    local_only = await privacy.holds_for_new(app)
    await app.go(Route(project_id, "reader"))
    if local_only:
        await privacy.turn_on(app)
    workspace, both = app.workspace, joined(old, new) or old
    if both == old:
        app.toast("This conversation was here already.")
        return
    await stored.extend(workspace.project, new)
    reading, added = reader_state(app), len(both) - len(old)
    if added:
        reading.view.page = next(n for n, page in enumerate(pages_of(both)) if len(old) in page)
        reading.keep_view()
    news = f"Added {counted(added, 'message')} to" if added else "Updated"
    app.toast(f"{news} this conversation. Its translations are kept.", "success")


async def _create(app: App, conversation: Conversation) -> None:
    local_only = await privacy.holds_for_new(app)
    locale = await app.host.projects.preference(LAST_LANGUAGE) or readers_locale(app.host.language)
    settings = ProjectSettings(
        title_of(conversation),
        source_locale(conversation.messages, locale),
        (locale,),
        await _provider(app, local_only=local_only),
        local_only=local_only,
    )
    workspace = await home.create(app, settings.name, "reader")
    try:
        await stored.begin(workspace.project, conversation.messages, settings)
    except TablocError:
        await home.erase(app, workspace.id)
        raise


async def _provider(app: App, *, local_only: bool) -> ProviderSettings | None:
    """The one last read with. Its host is still named before this conversation goes there."""
    if last := await app.host.projects.preference(LAST_PROVIDER):
        with suppress(TablocError):  # Its plug-in may be gone.
            provider = make_provider(ProviderSettings(**json.loads(last)))
            if not local_only or stays_on_device(provider):
                return provider.settings
    default = await default_provider(app.host.device, app.host.projects)
    return make_provider(default, need_model=False).settings if default else None
