"""Opening a transcript: as a new conversation, or as more of a stored one."""

import json
from contextlib import suppress

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import ProviderSettings
from tabloc.providers.hosts import stays_on_device
from tabloc.providers.registry import make_provider
from tabloc.reader import stored
from tabloc.reader.conversation import Conversation, Messages, joined, opening_of, title_of
from tabloc.reader.languages import readers_locale, source_locale
from tabloc.reader.reading import check_size, read_file, read_pasted
from tabloc.ui.components import dialog, field
from tabloc.ui.components.upload import upload_button
from tabloc.ui.core.app import App
from tabloc.ui.core.device import default_provider
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.route import Route
from tabloc.ui.core.words import counted
from tabloc.ui.features.projects import home
from tabloc.ui.features.reader.home import FILE_TYPES
from tabloc.ui.features.reader.sending import LAST_LANGUAGE, LAST_PROVIDER
from tabloc.ui.features.reader.state import pages_of, reader_state


@action
async def show(app: App, form: FormData) -> None:
    body = field(
        "Text or transcript",
        h.textarea(".input", name="text", rows=12, dir="auto", spellcheck="false", required=True),
        "Plain text, Markdown, or a chat in OpenAI's or Anthropic's JSON. Nothing is sent yet.",
    )
    chooser = upload_button("Open a file", "reader_opening.upload", FILE_TYPES)
    app.show(
        dialog(
            "Read a conversation",
            body,
            action="reader_opening.paste",
            submit="Read",
            extra=chooser,
            wide=True,
        )
    )


@action
async def paste(app: App, form: FormData) -> None:
    await open_conversation(app, read_pasted(form["text"]))


@action
async def upload(app: App, form: FormData) -> None:
    check_size(form.text("name"), form.number("size") or 0)
    await open_conversation(app, read_file(form.text("name"), form.blobs[0]))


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
    await app.go(Route(project_id, "reader"))
    workspace, both = app.workspace, joined(old, new) or old
    if app.tab.get(home.LOCAL_ONLY_CHOICE) and not workspace.settings.local_only:
        app.toast("This conversation is not set to “Nothing leaves this device”.", "warning")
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
    # What is opened from inside a confidential conversation is taken to be confidential too.
    local_only = bool(app.tab.get(home.LOCAL_ONLY_CHOICE)) or bool(
        app.route.project and app.workspace.settings.local_only
    )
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
