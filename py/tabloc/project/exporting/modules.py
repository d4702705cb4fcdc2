"""A language's JavaScript module: it imports that language's files, and has its own name."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tabloc.errors import FormatError
from tabloc.formats.base import Document
from tabloc.formats.text import Splice, spliced
from tabloc.model.locales import language
from tabloc.project.exporting.paths import output_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role

if TYPE_CHECKING:
    from tabloc.formats.javascript.links import Import, ModuleLinks

_ENDINGS = ("ts", "js", "mts", "mjs", "cts", "cjs", "json")
_MANNERS: tuple[Callable[[str, list[str]], str], ...] = (
    lambda first, rest: first + "".join(rest),
    lambda first, rest: "_".join([first, *rest]),
    lambda first, rest: first + "".join(rest).title(),
    lambda first, rest: "_".join([first, *rest]).lower(),
    lambda first, rest: "".join([first, *rest]).lower(),
    lambda first, rest: first.title() + "".join(rest),
    lambda first, rest: first.title() + "".join(rest).title(),
    lambda first, rest: "_".join([first, *rest]).upper(),
    lambda first, rest: first,
    lambda first, rest: first.title(),
)
_MAY_LINK = re.compile(rb"\b(?:from|require|const|let|var|function)\b")
_RESERVED = {"do", "if", "in", "for", "let", "new", "try", "var"}


def _links_in(data: bytes, locale: str = "") -> "ModuleLinks":
    from tabloc.formats.javascript.links import ModuleLinks  # Slow to import.

    return ModuleLinks(data, locale)


def imported_sources(project: Project, source: FileRecord) -> list[FileRecord]:
    """The files that it takes texts from, and that are translated too."""
    if source.format != "javascript":
        return []
    imports = _links_in(project.files.data(source)).imports
    return [other for one in imports if (other := _imported(project, source, one))]


def with_own_links(
    project: Project, source: FileRecord, data: bytes, locale: str, path: str
) -> bytes:
    """`data` was just made from the source, to be saved at `path`."""
    if source.format != "javascript":
        return data
    links, splices = _links_in(data), []
    for one in links.imports:
        other = _imported(project, source, one)
        other = other if other and other.takes(locale) else None
        moved = _import_path(project, source, one, other, locale, path)
        splices.append(Splice(one.path.start + 1, one.path.end - 1, moved))
        old, new = _names(project, other, locale) if other and one.names else ("", "")
        for name in (name for name in one.names if name.text == old != new):
            text = new if links.is_aliased(name) else f"{new} as {old}"
            splices.append(Splice(name.start, name.end, text))
    old, new = _names(project, source, locale)
    if old != new and not links.uses(new):
        splices += (Splice(use.start, use.end, new) for use in links.uses(old))
    return links.file.written(spliced(links.file.text, splices)).data


def with_gained_links(
    project: Project,
    source: FileRecord,
    document: Document,
    existing: bytes,
    data: bytes,
    locale: str,
    path: str,
) -> bytes:
    """`data` was just made from the `existing` translation at `path`."""
    if not (source.format == "javascript" and _MAY_LINK.search(document.data)):
        return data
    from tabloc.formats.javascript.gains import is_same_file, with_gains  # Slow to import.

    model = with_own_links(project, source, document.data, locale, path)
    data = with_gains(document, model, existing, data, locale)
    # What it imported while there was only the source language's file.
    links, own, splices = _links_in(data, locale), replace(source, path=path), []
    wanted = {other.path for other in imported_sources(project, source) if other.takes(locale)}
    named = {one.path.text[1:-1] for one in links.imports}
    for one in links.imports:
        if (other := _imported(project, own, one)) and other.path in wanted:
            moved = _import_path(project, own, one, other, locale, path)
            is_named_alike = not one.names or len(set(_names(project, other, locale))) == 1
            if is_named_alike and not any(is_same_file(moved, each) for each in named):
                splices.append(Splice(one.path.start + 1, one.path.end - 1, moved))
    return links.file.written(spliced(links.file.text, splices)).data if splices else data


def _imported(project: Project, source: FileRecord, one: "Import") -> FileRecord | None:
    named = one.path.text[1:-1]
    if one.is_type:
        return None
    if named.startswith("."):
        whole = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), named))
        found = [project.files.at(path) for path in _files_named(whole)]
    elif alias := re.match(r"(?:[@~#]|\$\w+|src)/", named):
        ends = tuple(_files_named("/" + named[alias.end() :]))
        found = [other for other in project.files.sources() if f"/{other.path}".endswith(ends)]
    else:
        return None
    sources = (other for other in found if other and other.role is Role.SOURCE)
    return max(
        sources, key=lambda s: len(posixpath.commonprefix([s.path, source.path])), default=None
    )


def _files_named(path: str) -> Iterator[str]:
    yield path
    yield re.sub(r"js$", "ts", path)  # TypeScript imports a file by its compiled name.
    for ending in _ENDINGS:
        yield from (f"{path}.{ending}", f"{path}/index.{ending}")


def _import_path(
    project: Project,
    source: FileRecord,
    one: "Import",
    other: FileRecord | None,
    locale: str,
    path: str,
) -> str:
    named, here = one.path.text[1:-1], posixpath.dirname(path)
    if other:
        goal = output_path(project, other, locale)
        stem, ending = posixpath.splitext(named)
        is_whole = ending[1:] in _ENDINGS
        goal = posixpath.splitext(goal)[0] + ending * is_whole
        if posixpath.basename(stem if is_whole else named) != "index":
            goal = goal.removesuffix("/index")
    elif named.startswith(".") and here != posixpath.dirname(source.path):
        goal = posixpath.join(posixpath.dirname(source.path), named)
    else:
        return named
    relative = posixpath.relpath(f"/{goal}", f"/{here}")
    return relative if relative.startswith(".") else f"./{relative}"


def _names(project: Project, source: FileRecord, locale: str) -> tuple[str, str]:
    """The source's constant, and the translation's: as it is, or in the manner of the others."""
    old = _name_in(project, source) if source.format == "javascript" else ""
    records = [record for record in project.files.translations(source) if not record.generated]
    others = {r.locale: name for r in records if old and (name := _name_in(project, r))}
    if not old or locale in others:
        return old, others.get(locale, old)
    habits = _habits(old, source.locale)
    votes = {habit: sum(habit(code) == name for code, name in others.items()) for habit in habits}
    best = max(habits, key=votes.__getitem__, default=None)
    if best is None or votes[best] < list(others.values()).count(old):
        return old, old
    return old, old if best(locale) in _RESERVED else best(locale)


def _name_in(project: Project, record: FileRecord) -> str:
    with suppress(FormatError):
        return _links_in(project.files.data(record)).name
    return ""


def _habits(name: str, source_locale: str) -> list[Callable[[str], str]]:
    """Each way of naming by language that gives the source its name, the closest fit first."""
    found = []
    for code in (source_locale, f"{language(source_locale)}-US"):
        for manner in _MANNERS:
            word = _spelled(manner, code)
            start = "(?<![A-Za-z])" if word[0].islower() else "(?<![A-Z])"
            if match := re.search(f"{start}{word}(?![a-z])", name):
                found.append((word, _habit(name[: match.start()], manner, name[match.end() :])))
    return [habit for _, habit in sorted(found, key=lambda each: -len(each[0]))]


def _habit(
    before: str, manner: Callable[[str, list[str]], str], after: str
) -> Callable[[str], str]:
    return lambda locale: before + _spelled(manner, locale) + after


def _spelled(manner: Callable[[str, list[str]], str], locale: str) -> str:
    first, *rest = locale.split("-")
    return manner(first, rest)
