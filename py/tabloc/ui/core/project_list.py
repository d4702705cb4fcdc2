"""The projects that this browser holds. The browser host implements this."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from tabloc.model.locales import locale_name
from tabloc.store.storage import Storage
from tabloc.ui.core.words import moment

_MOST_LANGUAGES = 3


@dataclass(frozen=True, slots=True)
class ProjectSummary:
    """Enough to list a project without loading its database."""

    id: str
    name: str
    updated: float
    summary: dict[str, object]
    """JSON values for the project's card, such as its languages and progress."""
    distinction: str = ""
    """What sets it apart from others of its name. `told_apart` works it out."""

    @property
    def title(self) -> str:
        """For wherever projects are listed or named beside each other."""
        return f"{self.name} ({self.distinction})" if self.distinction else self.name


def _languages(summary: dict[str, Any]) -> str:
    locales = summary.get("locales", [])
    more = len(locales) - _MOST_LANGUAGES
    return ", ".join(map(locale_name, locales[:_MOST_LANGUAGES])) + f" +{more}" * (more > 0)


def _start(summary: dict[str, Any]) -> str:
    return f"started {moment(summary['started'])}" if summary.get("started") else ""


def _distinctions(
    namesakes: Sequence[ProjectSummary], ways: Sequence[Callable[[dict[str, Any]], str]]
) -> dict[str, list[str]]:
    """Each way is used only where those before it leave a doubt. The last resort is a number."""
    if len(namesakes) == 1:
        return {namesakes[0].id: []}
    if not ways:
        return {entry.id: [f"no. {place}"] for place, entry in enumerate(namesakes, 1)}
    groups = defaultdict(list)
    for entry in namesakes:
        groups[ways[0](entry.summary)].append(entry)
    return {
        project: [said, *rest] if said and len(groups) > 1 else rest
        for said, group in groups.items()
        for project, rest in _distinctions(group, ways[1:]).items()
    }


def told_apart(entries: Sequence[ProjectSummary]) -> list[ProjectSummary]:
    def age(entry: ProjectSummary) -> tuple[Any, str]:
        return entry.summary.get("started") or 0, entry.id

    by_name = defaultdict(list)
    said: dict[str, list[str]] = {}
    for entry in sorted(entries, key=age):
        by_name[entry.name.casefold()].append(entry)
    for namesakes in by_name.values():
        said |= _distinctions(namesakes, (_languages, _start))
    return [replace(entry, distinction=", ".join(said[entry.id])) for entry in entries]


class StorageUsage(NamedTuple):
    used: int
    quota: int
    """In bytes, as the browser estimates them. Both are 0 if it does not say."""
    persistent: bool
    """Whether the browser has promised not to erase the projects when it is short of space."""


class ProjectList(Protocol):
    async def entries(self) -> list[ProjectSummary]:
        """Most recently updated first, and `told_apart`."""

    async def put(self, entry: ProjectSummary) -> None: ...

    def storage(self, project_id: str) -> Storage: ...

    async def erase(self, project_id: str) -> None:
        """Remove its entry, its database, and the preferences named "project <id> …".

        The caller holds its lock.
        """

    async def usage(self) -> StorageUsage: ...

    async def preference(self, name: str) -> str | None:
        """A setting of this device, kept outside every project's database."""

    async def set_preference(self, name: str, value: str | None) -> None: ...
