"""Saves and loads a conversation in its project."""

from dataclasses import replace

from tabloc.errors import StorageError, TablocError
from tabloc.project.project import Project
from tabloc.project.settings import ProjectSettings
from tabloc.reader.conversation import Message, Messages, Section, SectionKind, joined, opening_of

_SETTING = "conversation"


def messages_of(project: Project) -> Messages:
    """The stored conversation. Use it inside `reading` or `writing`."""
    cache = project.database.cache
    if _SETTING not in cache:
        try:
            cache[_SETTING] = tuple(
                Message(
                    role, tuple(Section(SectionKind(kind), *rest) for kind, *rest in sections), name
                )
                for role, sections, name in project.database.setting(_SETTING) or ()
            )
        except (TypeError, ValueError):
            raise StorageError("This conversation is damaged.") from None
    messages: Messages = cache[_SETTING]
    return messages


async def begin(project: Project, messages: Messages, settings: ProjectSettings) -> None:
    async with project.writing():
        _save(project, messages, settings)


async def extend(project: Project, messages: Messages) -> None:
    async with project.writing():
        both = joined(messages_of(project), messages)
        if both is None:
            raise TablocError("The conversation was changed in another tab. Open this one again.")
        _save(project, both, project.settings)


def _save(project: Project, messages: Messages, settings: ProjectSettings) -> None:
    with project.database.transaction():
        project.database.set_setting(_SETTING, messages)
        project.save_settings(replace(settings, conversation=opening_of(messages)))
    project.database.cache[_SETTING] = messages
