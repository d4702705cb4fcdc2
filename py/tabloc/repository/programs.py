"""Telling locale files from the code and settings that share their formats."""

import posixpath
import re
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import FORMATS, find_format, format_by_name, read_document
from tabloc.inline.prose import is_prose
from tabloc.model.locales import same_language
from tabloc.project.naming import family, marks
from tabloc.repository.folder import Folder
from tabloc.repository.tree import FolderTree

_USUAL_PLACE = re.compile(
    r"(?i)(?:^|[/._-])(?:lang(?:uage)?s?|locales?|locali[sz]ations?|i18n|l10n|intl|nls"
    r"|translations?|messages|strings|dictionaries|active)[/._-]"
)
_SETTINGS = re.compile(r"(?:^|/)config/[^/]+/[^/]+\.toml$|\.(?:test|spec|d|config)\.\w+$")
_TEXTS_FOLDER = re.compile(r"(?i)(?:^|/)(?:lang(?:uage)?s?|locales?|i18n|l10n|translations?)/")
_NOT_TEXTS = re.compile(r"(?i)\.(?:mo|qm|png|jpe?g|gif|svg|webp|ico|s?css|mp[34]|pdf|map|pyc)$")


async def without_programs(folder: Folder, paths: list[str]) -> list[str]:
    """Such a file counts only if it is named for a language, where locale files are kept."""
    families = {mark.family for path in paths if path.endswith(".ts") for mark in marks(path)}

    async def counts(path: str) -> bool:
        kind = format_by_name(path)
        if not (kind and (kind.is_code or kind is FORMATS["qt"])):
            return True
        is_marked = bool(marks(path))
        if is_marked and _USUAL_PLACE.search(path) and not _SETTINGS.search(path):
            return True
        if kind.is_code or not (is_marked or family(path) in families):
            return False
        return kind.has_signature(await folder.read(path) or b"")

    return [path for path in paths if await counts(path)]


def holds_messages(path: str, data: bytes, locale: str) -> bool:
    if any(same_language(mark.locale, locale) for mark in marks(path)):
        with suppress(FormatError):
            blocks = read_document(data, ReadOptions(path, locale)).blocks
            return any(is_prose(block.source) for block in blocks) or _gathers(path, data, locale)
    return False


def _gathers(path: str, data: bytes, locale: str) -> bool:
    """Whether it is a module that imports other files of its language."""
    if find_format(path, data) is not FORMATS["javascript"]:
        return False
    from tabloc.formats.javascript.links import ModuleLinks  # Loaded only when it is used.

    named = (one.path.text[1:-1] for one in ModuleLinks(data).imports if not one.is_type)
    folder = posixpath.dirname(path)
    paths = (posixpath.normpath(f"{folder}/{name}") + ".js" for name in named if "/" in name)
    return any(same_language(mark.locale, locale) for other in paths for mark in marks(other))


async def unreadable_sources(tree: FolderTree, locale: str) -> list[str]:
    """A notice for each kind of file that looks like a source, in a format that is not known."""

    def is_sought(path: str) -> bool:
        if "." not in path.rpartition("/")[2] or format_by_name(path) or _NOT_TEXTS.search(path):
            return False
        in_place = marks(path) if _TEXTS_FOLDER.search(path) else ()
        return any(mark.certain and same_language(mark.locale, locale) for mark in in_place)

    kinds = {path.rpartition(".")[2]: path for path in reversed(await tree.files(is_sought))}
    return [f"{path} is skipped: Tabloc cannot read .{kind} files." for kind, path in kinds.items()]
