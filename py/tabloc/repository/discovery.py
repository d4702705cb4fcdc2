"""Finding a repository's source files and their translations, by the usual layouts."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import Format, find_format, format_by_id, format_by_name, read_document
from tabloc.inline.prose import is_prose
from tabloc.model.locales import common_locales, is_known, language, same_language
from tabloc.project.locale_settings import LocaleSettings
from tabloc.project.naming import LocaleMark, family, marks, target_path
from tabloc.repository.config import Config, FileRule
from tabloc.repository.folder import Folder
from tabloc.repository.layout import source_files
from tabloc.repository.manifests import is_manifest
from tabloc.repository.patterns import LOCALE, Pattern
from tabloc.repository.programs import holds_messages, unreadable_sources, without_programs
from tabloc.repository.tree import FolderTree
from tabloc.repository.unlisted import unlisted_files, with_listed

_FOR_TESTS = re.compile(
    r"(?:^|/)(?:_*fixtures_*|test_?data|__(?:tests|mocks|snapshots)__|src/test)/|^tests?/"
)
# A library that was copied in. A site's `version-1.2.3/` is its own.
_BUNDLED = re.compile(
    r"(?i)(?:^|/)(?:(?:third|3rd)[-_]?party|vendored"
    r"|(?!version|release|docs?\W)[a-z][\w.-]*[-_@]v?\d+\.\d+\.\d+[^/]*)/"
)
_STORE_LISTING = re.compile(r"(?:^|/)fastlane/metadata/")
_FEW_PAGES = 3
# Android's and Apple's own keys, and those that Capacitor adds.
_NAMES_OF_APP = {"app_name", "CFBundleName", "CFBundleDisplayName"}
_NAMES_OF_APP |= {"title_activity_main", "package_name", "custom_url_scheme"}


@dataclass(slots=True)
class FoundLayout:
    rule: FileRule
    sources: list[str] = field(default_factory=list)
    locales: set[str] = field(default_factory=set)
    """Those that it has translations for."""


@dataclass(slots=True)
class Discovery:
    source_locale: str
    findings: list[FoundLayout]
    locale_settings: Mapping[str, LocaleSettings] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """Notices of the files that looked like sources."""

    @property
    def config(self) -> Config:
        locales = {locale for finding in self.findings for locale in finding.locales}
        everywhere = tuple(sorted(locales - {self.source_locale}))
        rules = []
        for finding in self.findings:
            own = tuple(sorted(finding.locales - {self.source_locale}))
            rules.append(replace(finding.rule, locales=None if own in ((), everywhere) else own))
        return Config(
            tuple(rules), self.source_locale, everywhere, locale_settings=self.locale_settings
        )


class _Family(NamedTuple):
    source: str
    own: LocaleMark | None
    """Where the source's path names a language."""
    model: LocaleMark
    """Where its translations' paths do."""
    locales: set[str]
    format: Format


async def discover(folder: Folder, source_locale: str = "en") -> Discovery:
    tree = FolderTree(folder)
    paths = await without_programs(folder, await tree.files(_is_sought))
    findings: dict[tuple[str, str], FoundLayout] = {}
    spellings: Counter[str] = Counter()
    families, skipped = list(_families(paths, source_locale)), []
    translated = {locale for one in families for locale in one.locales} - {source_locale}
    for one in families:
        is_foreign = one.own and one.own.locale in translated and not one.format.bilingual
        if _FOR_TESTS.search(one.model.before):
            skipped.append(f"{one.source} and its like are skipped: it is data for tests.")
        elif _BUNDLED.search(one.model.before):
            skipped.append(f"{one.source} and its like are skipped: it is of a copied library.")
        elif one.own and is_foreign and len(one.locales) <= _most_beside(families, one.own.locale):
            cause = f"it is in {one.own.locale}, which is a target language here"
            skipped.append(f"{one.source} and its like are skipped: {cause}.")
        elif translated and not one.locales and await _has_only_a_name(folder, one):
            skipped.append(f"{one.source} is skipped: it holds only the app's name.")
        elif await _held_locales(folder, one.source, source_locale) is not None:
            one = await _with_distant_translations(folder, one, families, paths)
            rule = _rule(one)
            finding = findings.setdefault((rule.source, rule.target), FoundLayout(rule))
            finding.locales |= one.locales
            if one.own and same_language(one.own.locale, source_locale):
                spellings[one.own.locale] += 1
    for path in paths:
        if _format_of(path).multilingual:
            held = await _held_locales(folder, path, source_locale)
            findings[path, ""] = FoundLayout(FileRule(path), locales=held or set())
    if len(spellings) == 1:
        (source_locale,) = spellings
    kept = _without_overlaps(_with_pages_joined(list(findings.values()), paths), paths)
    for finding in [finding for finding in kept if translated and not finding.locales]:
        if _STORE_LISTING.search(source := finding.rule.source):
            kept.remove(finding)
            skipped.append(f"{source} is skipped: this store listing is kept in one language.")
    skipped += await unreadable_sources(tree, source_locale)
    found = Discovery(source_locale, kept, skipped=skipped)
    await _add_rare_locales(folder, tree, found)
    return found


async def _has_only_a_name(folder: Folder, one: _Family) -> bool:
    """As the native shell of a web app has."""
    keys = await _keys(folder, one.source) if one.source.endswith((".xml", ".strings")) else None
    return bool(keys and keys <= _NAMES_OF_APP)


def _most_beside(families: list[_Family], locale: str) -> int:
    return max(len(one.locales) for one in families if locale in one.locales)


async def _with_distant_translations(
    folder: Folder, one: _Family, families: list[_Family], paths: list[str]
) -> _Family:
    """An app may bundle its source, and load the translations from another folder."""
    if one.locales or not one.own or one.format.preview or "/" in one.model.after:
        return one
    taken = {other.model.family for other in families}
    orphans: dict[str, dict[str, LocaleMark]] = defaultdict(dict)
    for path in (path for path in paths if path.endswith(one.model.after)):
        for mark in _marks(path):
            if mark.certain and mark.after == one.model.after and mark.family not in taken:
                orphans[mark.family][path] = mark
    for marked in sorted(orphans.values(), key=len, reverse=True):
        path, mark = next(iter(marked.items()))
        ours, theirs = await _keys(folder, one.source), await _keys(folder, path)
        if len(ours & theirs) > max(len(theirs) / 2, 2) and not _FOR_TESTS.search(path):
            return one._replace(model=mark, locales={each.locale for each in marked.values()})
    return one


async def _keys(folder: Folder, path: str) -> set[str]:
    with suppress(FormatError):
        document = read_document(await folder.read(path) or b"", ReadOptions(path))
        return {block.id for block in document.blocks}
    return set()


async def _add_rare_locales(folder: Folder, tree: FolderTree, found: Discovery) -> None:
    """A name that alone would not pass for a language does where a layout puts one."""
    config = found.config
    unlisted = await unlisted_files(tree, config, (await source_files(folder, config, tree))[0])
    for finding, rule in zip(found.findings, config.files, strict=True):
        finding.locales |= {one.locale for one in unlisted if one.rule == rule and not one.cause}
    found.locale_settings = with_listed(config, unlisted).locale_settings
    if any(one.spelling == "cn" for one in unlisted):  # Then `tw` is Taiwan, and not Twi.
        for finding in (finding for finding in found.findings if "tw" in finding.locales):
            finding.locales = finding.locales - {"tw"} | {"zh-TW"}
            found.locale_settings = {**found.locale_settings, "zh-TW": LocaleSettings(code="tw")}


def _is_sought(path: str) -> bool:
    found = None if "*" in path or LOCALE in path or is_manifest(path) else format_by_name(path)
    return bool(found and found.discovered)


def _format_of(path: str) -> Format:
    return format_by_name(path) or format_by_id("")


def _marks(path: str) -> list[LocaleMark]:
    """Joomla names the language twice, as in `en-GB/en-GB.site.ini`."""
    if twice := re.fullmatch(r"(.*/)([a-z]{2,3}-[A-Z]{2})/\2(\.(?:.+\.)?ini)", path):
        return [LocaleMark(twice[1], twice[2], f"/{LOCALE}{twice[3]}", True)]
    return marks(path)


def _families(paths: list[str], source_locale: str) -> Iterator[_Family]:
    """Each file goes to the likeliest family that has a source."""
    common = {language(code) for code in common_locales()} | {"no", "tl", language(source_locale)}
    unmarked = {family(path): path for path in paths}
    templates = defaultdict(list)
    members: dict[str, dict[str, LocaleMark]] = defaultdict(dict)
    for path in paths:
        if path.endswith(".pot"):
            templates[path.rpartition("/")[2]].append(path)
            templates[path[: path.rfind("/") + 1]].append(path)
        for mark in _marks(path):
            if language(mark.locale) in common:
                members[mark.family][path] = mark
    for path in paths:  # A rare language counts once its family is known.
        for mark in _marks(path):
            if mark.certain and members.get(mark.family):
                members[mark.family][path] = mark

    taken: set[str] = set()
    groups = list(members.items())
    groups.sort(key=lambda g: (not any(m.certain for m in g[1].values()), -len(g[1]), g[0]))
    for name, marked in groups:
        marked = {path: mark for path, mark in marked.items() if path not in taken}
        if marked:
            plain = unmarked.get(name) or _template(next(iter(marked.values())), templates)
            found = _family(marked, None if plain in taken else plain, source_locale)
            if found:
                taken |= {found.source, *marked}
                yield found
    for path in paths:
        usual = _format_of(path).default_source or "(?!)"
        if path not in taken and re.search(rf"(^|/)({usual}|Base\.lproj/[^/]+)$", path):
            yield _alone(path)


def _template(mark: LocaleMark, templates: dict[str, list[str]]) -> str | None:
    """Gettext keeps it beside `de.po`, or somewhere near `de/LC_MESSAGES/`."""
    if not mark.after.endswith(".po"):
        return None
    if mark.after == ".po":
        near = templates.get(mark.before, [])
    else:
        above = mark.before.rstrip("/").rpartition("/")[0]
        named = templates.get(mark.after.rpartition("/")[2] + "t", [])
        inner = [path for path in named if path.startswith(mark.before)]
        near = inner or [path for path in named if path.rpartition("/")[0] == above]
    return near[0] if len(near) == 1 else None


def _family(marked: dict[str, LocaleMark], plain: str | None, source_locale: str) -> _Family | None:
    kind = _format_of(next(iter(marked)))
    in_source = [path for path, mark in marked.items() if same_language(mark.locale, source_locale)]
    is_joomla = any(re.search(r"(^|/)language/en-GB/[^/]+\.ini$", path) for path in in_source)
    usual = "en-GB" if is_joomla else "en-US"
    in_source.sort(key=lambda p: (marked[p].locale != source_locale, marked[p].locale != usual))
    source = next(iter(in_source), None)
    is_certain = any(mark.certain for mark in marked.values())
    is_folder = any(mark.after.startswith("/") for mark in marked.values())
    if plain and (kind.default_source or kind.bilingual or not source):
        # `src/it/config.json` and `how-to.md` are no translations.
        if not (is_certain or len(marked) > 1 or (is_folder and kind.preview)):
            return None
        source = plain
    elif not source and kind.bilingual and is_certain:
        source = min(marked)  # Any catalogue holds the source texts.
    if not source or not (is_certain or is_folder or len(marked) > 1 or plain):
        return None
    model = marked.get(source) or next(iter(marked.values()))
    locales = {mark.locale for mark in marked.values()}
    locales -= {marked[source].locale} if source in in_source else {source_locale}
    return _Family(source, marked.get(source), model, locales, kind)


def _alone(path: str) -> _Family:
    """A source that has no translation yet."""
    kind = _format_of(path)
    folder, slash, name = path.rpartition("/")
    if not kind.gettext:
        model = marks(target_path(path, (), "de", kind.id))[0]
    elif folder.rpartition("/")[2] == "po":
        model = LocaleMark(folder + slash, "de", ".po", True)
    else:
        base = (folder + slash).removesuffix("LC_MESSAGES/").removesuffix("templates/")
        model = LocaleMark(base, "de", f"/LC_MESSAGES/{name.removesuffix('t')}", True)
    return _Family(path, None, model, set(), kind)


async def _held_locales(folder: Folder, path: str, locale: str) -> set[str] | None:
    """The languages that it holds; None for a program, other XML, or a file without prose."""
    kind = _format_of(path)
    if not (kind.shares_extension or kind.multilingual or kind.is_code):
        return set()
    with suppress(FormatError):
        data = await folder.read(path) or b""
        if find_format(path, data).is_code:
            return set() if holds_messages(path, data, locale) else None
        if kind.shares_extension and not kind.has_signature(data):
            return None
        document = read_document(data, ReadOptions(path, locale), kind.id)
        has_prose = any(is_prose(block.source) for block in document.blocks)
        return set(filter(is_known, document.found)) if has_prose else None
    return set()  # Reading it in earnest will say what is wrong with it.


def _rule(one: _Family) -> FileRule:
    """Where languages are folders, the rule covers the files that are added later too."""
    before, after = one.model.before, re.sub(r"\.pot$", ".po", one.model.after)
    exact = FileRule(one.source, before + LOCALE + after)
    head, slash, below = after.partition("/")
    if not slash or one.format.shares_folder or LOCALE in after:
        return exact
    folders, _, name = below.rpartition("/")
    star = "*." + name.rpartition(".")[2]
    if one.format.gettext or not (one.own or before):
        source_folder, _, source_name = one.source.rpartition("/")
        if source_name.removesuffix("t") != name.removesuffix("t") or not source_folder:
            return exact
        source = f"{source_folder}/*.{source_name.rpartition('.')[2]}"
        return FileRule(source, f"{before}{LOCALE}{head}/{folders}/{star}".replace("//", "/"))
    depth = "**/" if folders or one.format.preview else ""
    base = one.source.removesuffix(below)
    return FileRule(base + depth + star, f"{before}{LOCALE}{head}/{depth}{star}")


def _with_pages_joined(findings: list[FoundLayout], paths: list[str]) -> list[FoundLayout]:
    """Pages like `a.de.md` get one rule, which covers later ones, if most have a translation."""
    groups = defaultdict(list)
    for finding in findings:
        rule = finding.rule
        named = re.fullmatch(r"(([^/*]+)/[^*]*[^/*])([._-]\{locale\}\.\w+)", rule.target)
        is_page = _format_of(rule.source).preview and "readme" not in rule.source.lower()
        if named and is_page and rule.source.startswith(named[1]):
            groups[named[2], rule.source.removeprefix(named[1]), named[3]].append(finding)
    joined = []
    for (_, ending, theirs), own in groups.items():
        base = posixpath.commonpath([posixpath.dirname(one.rule.source) for one in own])
        rule = FileRule(f"{base}/**/*{ending}", f"{base}/**/*{theirs}")
        source, target = Pattern(rule.source), Pattern(rule.target)
        is_marked = bool(target.match(own[0].rule.source))
        pages = [p for p in paths if source.match(p) and (is_marked or not target.match(p))]
        translated = [one for one in own if one.locales]
        if len(own) >= _FEW_PAGES and (is_marked or 2 * len(translated) > len(pages)):
            joined.append(FoundLayout(rule, locales={c for one in own for c in one.locales}))
    return [*joined, *findings]


def _without_overlaps(findings: list[FoundLayout], paths: list[str]) -> list[FoundLayout]:
    """A source belongs to one rule: the widest that covers it."""
    for finding in findings:
        source, target = Pattern(finding.rule.source), Pattern(finding.rule.target)
        finding.sources = [
            path
            for path in paths
            if (own := source.match(path))
            if not (theirs := target.match(path))
            or theirs.stars == own.stars
            or not any(same_language(theirs.spelling, code) for code in finding.locales)
        ]
    owners: dict[str, FoundLayout] = {}
    kept = []
    for finding in sorted(findings, key=lambda f: (-len(f.sources), "**" not in f.rule.source)):
        if all(path in owners for path in finding.sources):
            for path in finding.sources:
                owners[path].locales |= finding.locales
        else:
            kept.append(finding)
            owners = dict.fromkeys(finding.sources, finding) | owners
    return sorted(kept, key=lambda finding: finding.rule.source)
