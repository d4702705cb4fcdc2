"""How file paths name their language, and how each platform spells a locale."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.registry import format_by_id, format_by_name
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import canonical, is_locale, same_language

_GETTEXT_SCRIPTS = {"Latn": "latin", "Cyrl": "cyrillic"}
_ANDROID_FOLDER = lazy_pattern(r"values-(b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?)(?=-|$)")
_UNMARKED_FOLDERS = {"values": ("values-", ""), "base.lproj": ("", ".lproj")}


class LocaleMark(NamedTuple):
    """A locale in a path, which is `before + spelling + after`."""

    before: str
    spelling: str
    after: str
    certain: bool
    """False where it could as well be a word, as in `how-to.md` or `src/it/`."""

    @property
    def locale(self) -> str:
        return canonical(self.spelling)

    @property
    def family(self) -> str:
        """The same for a file and its translations."""
        before, after = self.before, self.after
        if before.endswith((".", "_", "-")):
            before = before[:-1]
        elif after.startswith("/"):
            after = after[1:]
        return family(before + after)


def family(unmarked_path: str) -> str:
    path = unmarked_path.lower().replace("lc_messages/", "").replace("base.lproj", ".lproj")
    return re.sub(r"\.pot$", ".po", path)


def safe_path(path: str) -> str:
    """A path from outside, as a relative one that can go into a zip."""
    cleaned = re.sub(r"[\x00-\x1f\ud800-\udfff]", "_", path).replace("\\", "/")
    parts = [part for part in cleaned.split("/") if part not in ("", ".", "..")]
    if not parts:
        raise FormatError("the file has no name", path=path)
    return "/".join(parts)


def marks(path: str) -> list[LocaleMark]:
    """Every place where the path may name a language, the likeliest first."""
    found = [
        LocaleMark(path[:start], path[start:end], path[end:], certain)
        for start, end, certain in _candidates(path)
        if is_locale(path[start:end])
    ]
    return sorted(found, key=lambda mark: not mark.certain)


def _candidates(path: str) -> Iterator[tuple[int, int, bool]]:
    name_start = path.rfind("/") + 1
    stem_end = path.rfind(".") if "." in path[name_start:] else len(path)
    kind = None if path.endswith(".pot") else format_by_name(path)
    by_custom = bool(kind and (kind.joint == "_" or kind.gettext))
    for part in reversed(list(re.compile(r"[^.]+").finditer(path, name_start, stem_end))):
        yield *part.span(), part.end() == stem_end or part.start() > name_start
        for joint in re.compile(r"[_-]").finditer(path, *part.span()):
            yield joint.end(), part.end(), by_custom
    for folder in reversed(list(re.compile(r"[^/]+").finditer(path, 0, name_start))):
        if android := _ANDROID_FOLDER.match(folder.group()):
            yield folder.start() + android.start(1), folder.start() + android.end(1), True
        elif folder.group().endswith(".lproj"):
            yield folder.start(), folder.end() - len(".lproj"), True
        else:
            above = path[: folder.start()].lower()
            holds_locales = re.search(r"(locales?|langs?|i18n|l10n|translations)/$", above)
            yield *folder.span(), bool(holds_locales) or "/LC_MESSAGES/" in path


def spell(locale: str, format_id: str, path: str = "") -> str:
    """The locale as the platform that reads this file wants it."""
    language, *rest = locale.split("-")
    style = format_by_id(format_id).locale_style
    if style == "pt-rBR" and re.search(r"(^|/)values(-|/)", path):
        if len(rest) == 1 and len(rest[0]) == 2:
            return f"{language}-r{rest[0]}"
        return "+".join(["b", language, *rest]) if rest else language
    if style == "sr@latin" and rest and rest[0] in _GETTEXT_SCRIPTS:
        return "_".join([language, *rest[1:]]) + "@" + _GETTEXT_SCRIPTS[rest[0]]
    underscored = style in ("pt_BR", "sr@latin") or "_locales/" in path
    return locale.replace("-", "_") if underscored else locale


def relocated(mark: LocaleMark, locale: str, format_id: str) -> str:
    """The marked path for another locale, spelled in the manner of the mark."""
    spelling = spell(locale, format_id, mark.before + mark.after)
    if "_" in mark.spelling:
        spelling = spelling.replace("-", "_")
    elif "-" in mark.spelling:
        spelling = spelling.replace("_", "-")
    return mark.before + spelling + re.sub(r"(?i)(\.po)t$", r"\1", mark.after)


def own_mark(path: str, locales: Collection[str]) -> LocaleMark | None:
    """Where the path names one of the languages that its file is known to hold."""
    found = (m for m in marks(path) if any(same_language(m.locale, own) for own in locales))
    return next(found, None)


def target_path(path: str, own_locales: Collection[str], locale: str, format_id: str) -> str:
    """Beside the source, under the locale's name."""
    return relocated(own_mark(path, own_locales) or _new_mark(path, format_id), locale, format_id)


def _new_mark(path: str, format_id: str) -> LocaleMark:
    *folders, name = path.split("/")
    if folders and folders[-1].lower() in _UNMARKED_FOLDERS and not name.lower().endswith(".json"):
        prefix, suffix = _UNMARKED_FOLDERS[folders[-1].lower()]
        return LocaleMark("/".join([*folders[:-1], prefix]), "", f"{suffix}/{name}", True)
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    joint = format_by_id(format_id).joint
    return LocaleMark("/".join([*folders, stem + joint]), "", dot + extension, True)
