"""Which files a config names now, and where the translations of each belong."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import format_by_id, format_by_name
from tabloc.model.locales import canonical, is_locale
from tabloc.project.naming import spell
from tabloc.repository.config import Config, FileRule
from tabloc.repository.folder import Folder
from tabloc.repository.patterns import PathMatch, Pattern
from tabloc.repository.tree import FolderTree


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    rule: FileRule
    targets: Mapping[str, str]
    """By locale. Empty if the rule has no target."""
    catalogues: tuple[str, ...] = ()
    """Where it stands in for a gettext template: those of every other language on disk."""


async def source_files(
    folder: Folder, config: Config, tree: FolderTree | None = None
) -> tuple[list[SourceFile], list[FileRule]]:
    """Also the rules that match nothing. A file belongs to the first rule that matches it."""
    tree = tree or FolderTree(folder, config.exclude)
    files: dict[str, SourceFile] = {}
    idle = []
    for rule in config.files:
        found = await _files_of(tree, rule, config)
        files = {file.path: file for file in found} | files
        idle += [] if found else [rule]
    targets = {p for file in files.values() for p in file.targets.values() if p != file.path}
    return [file for path, file in sorted(files.items()) if path not in targets], idle


async def _files_of(tree: FolderTree, rule: FileRule, config: Config) -> list[SourceFile]:
    source, target = Pattern(rule.source), Pattern(rule.target, config.locales_by_code)
    codes, listed = config.locales_by_code, config.all_locales
    paths = [rule.source] if source.is_literal else await tree.glob(source)
    stars = {path: match.stars for path in paths if (match := source.match(path))}
    if not rule.target:
        return [SourceFile(path, rule, {}) for path in paths]

    existing: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
    for path in await tree.glob(target):
        match = target.match(path) or PathMatch((), "")
        locale = codes.get(match.spelling) or canonical(match.spelling)
        is_coded = match.spelling in codes
        if (locale in listed or is_coded or is_locale(match.spelling)) and (
            is_coded or existing[locale].get(match.stars) not in codes
        ):
            existing[locale][match.stars] = match.spelling
    sources = set(stars.values())
    for locale, spellings in existing.items():
        # `docs/**/*.md` also matches `docs/de/`, whether or not German is in the config.
        if locale in listed or not sources.isdisjoint(spellings):
            for theirs, spelling in spellings.items():
                if stars.get(path := target.filled(theirs, spelling), theirs) != theirs:
                    del stars[path]

    seen = {locale: min(spellings.values()) for locale, spellings in existing.items()}
    manners = {locale: spelling for locale, spelling in seen.items() if spelling not in codes}
    format_id = rule.format or (found.id if (found := format_by_name(rule.target)) else "")
    usual = {
        locale: seen.get(locale)
        or config.of(locale).code
        or _new_spelling(locale, manners, format_id, rule.target)
        for locale in config.locales_of(rule)
        if locale != config.source_locale
    }
    return [
        SourceFile(
            path,
            rule,
            {
                locale: target.filled(own, existing[locale].get(own, spelling))
                for locale, spelling in usual.items()
            },
            tuple(
                other
                for spellings in existing.values()
                if own in spellings and format_by_id(format_id).gettext and target.match(path)
                if (other := target.filled(own, spellings[own])) != path
            ),
        )
        for path, own in stars.items()
    ]


def _new_spelling(locale: str, seen: Mapping[str, str], format_id: str, pattern: str) -> str:
    """In the manner of the languages that are there, or else of the platform."""
    spelling = spell(locale, format_id, pattern)
    manner = next((s for code, s in sorted(seen.items()) if "-" in code and "@" not in s), "")
    if format_by_id(format_id).locale_style == "pt-rBR" or not manner:
        return spelling
    spelling = spelling.replace("-", "_") if "_" in manner else spelling.replace("_", "-")
    return spelling.lower() if manner.islower() and not manner[-1].isdigit() else spelling


async def current_source(
    folder: Folder, file: SourceFile, data: bytes, source_locale: str
) -> tuple[bytes, list[str]]:
    """A source's data with the messages of the newest catalogue, and a notice if they differ.

    It keeps its path whichever is the newest, so that its texts keep their history and makers.
    """
    if not file.catalogues:
        return data, []
    from tabloc.formats.po.newest import refreshed  # A format is loaded only when it is used.

    others = {}
    for path in file.catalogues:
        with suppress(FormatError):
            others[path] = await folder.read(path) or b""
    options = ReadOptions(file.path, source_locale, file.rule.settings)
    with suppress(FormatError), options.decoding():  # Reading it in earnest says what is wrong.
        data, newest = refreshed(data, source_locale, others)
        if newest:
            return data, [f"{file.path} is out of date, so the messages are taken from {newest}."]
    return data, []
