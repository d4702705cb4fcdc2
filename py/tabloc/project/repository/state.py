"""Whether a project is a repository's. Asked on every repaint, so it imports no engine."""

from collections.abc import Collection

from tabloc.project.project import Project

_SOURCES = "repository sources"
_IS_REPOSITORY = "repository"


def is_repository(project: Project) -> bool:
    return bool(project.database.setting(_IS_REPOSITORY))


def known_sources(project: Project) -> list[str] | None:
    """As of the last read; None before the first."""
    paths: list[str] | None = project.database.setting(_SOURCES)
    return paths


def note_sources(project: Project, paths: Collection[str] | None) -> None:
    project.database.set_setting(_IS_REPOSITORY, True)
    project.database.set_setting(_SOURCES, None if paths is None else sorted(paths))
