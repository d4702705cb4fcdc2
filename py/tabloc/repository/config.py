"""Reading `tabloc.toml`. It may come from a stranger, so every value is checked."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from tabloc.errors import FormatError, TablocError
from tabloc.formats.base import HIDDEN_SETTING, SHEETS_SETTING
from tabloc.formats.decoding import SETTING, read_choices
from tabloc.formats.registry import find_format
from tabloc.inline.syntaxes import SYNTAX_SETTING, chosen_syntax
from tabloc.model.locales import checked
from tabloc.project.locale_settings import (
    UNSET,
    LocaleSettings,
    checked_guide_name,
    checked_locale_settings,
)
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.folder import CONFIG, as_text, is_inside
from tabloc.repository.patterns import ANY_FOLDERS, LOCALE, Pattern
from tabloc.tools.steps import DEFAULT_FLOW, Flow, flow_from_json

VERSION = 1
SETTINGS = (
    "source_locale",
    "locales",
    "provider",
    "ignore",
    "budget",
    "local_only",
    "flow",
    "hints",
    "locale_settings",
    "style_guide",
)

_COLUMNS = ("key", "source", "target", "note", "text")
_MOST_STARS = 4
_SECRET = re.compile(r"key|token|secret|password", re.IGNORECASE)
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    float: "a number",
    int: "a whole number",
    list: "a list",
}


@dataclass(frozen=True, slots=True)
class FileRule:
    source: str
    target: str = ""
    """Empty for a file that holds every language itself."""
    format: str = ""
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    encoding: str = ""
    syntax: str = ""
    locales: tuple[str, ...] | None = None
    """In place of the config's."""
    include_hidden: bool = False
    sheets: str = ""
    """Separated by commas."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "FileRule":
        own = stored.get("locales")
        return replace(cls(**stored), locales=None if own is None else tuple(own))

    @property
    def settings(self) -> dict[str, str]:
        """As in `ReadOptions`."""
        settings = {f"{role}_column": column for role, column in self.columns.items()}
        chosen = {SETTING: self.encoding, SYNTAX_SETTING: self.syntax, SHEETS_SETTING: self.sheets}
        chosen[HIDDEN_SETTING] = "true" if self.include_hidden else ""
        return settings | {name: value for name, value in chosen.items() if value}


@dataclass(frozen=True, slots=True)
class Config:
    files: tuple[FileRule, ...] = ()
    source_locale: str = "en"
    locales: tuple[str, ...] = ()
    provider: ProviderSettings | None = None
    ignore: tuple[str, ...] = ()
    """Patterns for keys."""
    exclude: tuple[str, ...] = ()
    """Patterns for source files, as in .gitignore."""
    glossary: str = ""
    budget: float | None = None
    local_only: bool = False
    flow: Flow = DEFAULT_FLOW
    locale_settings: Mapping[str, LocaleSettings] = field(default_factory=dict)
    style_guide: str = ""
    hints: bool = True
    context: tuple[str, ...] = ()
    """Patterns, as in .gitignore, for the program's files whose lines may be sent as hints."""
    memory: tuple[str, ...] = ()
    """The paths of TMX files."""
    asked_for: tuple[str, ...] = field(default=(), compare=False)
    """The languages that the user has just added by name. Never written."""

    @property
    def all_locales(self) -> tuple[str, ...]:
        own = (locale for rule in self.files for locale in rule.locales or ())
        return tuple(dict.fromkeys((*self.locales, *own)))

    @property
    def locales_by_code(self) -> dict[str, str]:
        return {own.code: locale for locale, own in self.locale_settings.items() if own.code}

    def of(self, locale: str) -> LocaleSettings:
        return self.locale_settings.get(locale, UNSET)

    def locales_of(self, rule: FileRule) -> tuple[str, ...]:
        return self.locales if rule.locales is None else rule.locales

    def with_locales(self, locales: Iterable[str]) -> "Config":
        """Just these. One that it has stays with its entries, and a new one is for all of them."""
        wanted, known = tuple(dict.fromkeys(locales)), self.all_locales
        new = tuple(locale for locale in wanted if locale not in known)
        files = (
            rule
            if rule.locales is None
            else replace(rule, locales=(*(c for c in rule.locales if c in wanted), *new))
            for rule in self.files
        )
        usual = tuple(locale for locale in wanted if locale in self.locales or locale in new)
        return replace(self, files=tuple(files), locales=usual, asked_for=new)

    def in_encoding(self, encoding: str) -> "Config":
        """With `encoding`, unless it is empty, in place of each rule's own."""
        files = (replace(rule, encoding=encoding or rule.encoding) for rule in self.files)
        return replace(self, files=tuple(files))

    def settings(self) -> dict[str, Any]:
        """As fields of `ProjectSettings`."""
        return {name: getattr(self, name) for name in SETTINGS} | {"locales": self.all_locales}


def read_config(data: bytes) -> Config:
    text = as_text(data, CONFIG)
    try:
        top = _Table(tomllib.loads(text), text.split("\n"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        cause = str(error).replace(place[0], "") if place else str(error)
        if cause == "Invalid value":
            cause += '; text goes in quotes, as in name = "openai"'
        raise FormatError(cause, int(place[1]) if place else None, CONFIG) from None
    except ValueError:
        raise FormatError("a number has too many digits", path=CONFIG) from None
    if top.get("version", int, VERSION) > VERSION:
        raise top.error("version", "it was written for a newer Tabloc; update Tabloc to use it")
    with top.about("source_locale"):
        source_locale = checked(top.get("source_locale", str, "en"))
    with top.about("locales"):
        locales = tuple(dict.fromkeys(map(checked, top.texts("locales"))))
    with top.about("flow"):
        flow = flow_from_json(top.get("flow", list, [step.name for step in DEFAULT_FLOW]))
    provider = _provider(top)
    config = Config(
        tuple(map(_rule, top.tables("files"))),
        source_locale,
        locales,
        provider,
        top.texts("ignore"),
        top.texts("exclude"),
        top.path("glossary"),
        top.get("budget", float, None),
        top.get("local_only", bool, False),
        flow,
        _locale_settings(top, provider),
        _style_guide(top),
        hints=top.get("hints", bool, True),
        context=top.texts("context"),
        memory=top.paths("memory"),
    )
    top.refuse_others()
    if config.budget is not None and not 0 <= config.budget < float("inf"):
        raise top.error("budget", "budget must be a number that is not negative")
    if not config.files:
        raise FormatError(
            "it names no files; add [[files]] with a source and a target", path=CONFIG
        )
    return config


def check_rule(rule: FileRule) -> None:
    for path in filter(None, (rule.source, rule.target)):
        if not is_inside(path):
            raise TablocError(f"{path} must be a path inside the repository, written with /")
        if re.search(r"[^/]\*\*|\*\*(?!/)", path):
            raise TablocError(f"** stands for folders, so write it as in docs/**/*.md, not {path}")
    source, target = Pattern(rule.source), Pattern(rule.target)
    if not rule.source or LOCALE in rule.source:
        raise TablocError(f"source must name the files in the source language, without {LOCALE}")
    if len(source.stars) > _MOST_STARS:
        raise TablocError(f"a path can have at most {_MOST_STARS} of * and {ANY_FOLDERS}")
    if rule.target and LOCALE not in rule.target:
        raise TablocError(f"target must have {LOCALE} where the language goes")
    if rule.target and source.stars != target.stars:
        raise TablocError(f"target must have the same * and {ANY_FOLDERS} as source, in order")


def _spelled(choice: object) -> str:
    """A name or a number, or a list of them."""
    return ", ".join(map(str, choice)) if isinstance(choice, list) else str(choice)


def _rule(table: "_Table") -> FileRule:
    columns = table.table("columns")
    chosen = {role: _spelled(columns.get(role, object, "")) for role in _COLUMNS}
    rule = FileRule(
        table.path("source"),
        table.path("target"),
        table.get("format", str, ""),
        {role: column for role, column in chosen.items() if column},
        table.get("encoding", str, ""),
        table.get("syntax", str, ""),
        include_hidden=table.get(HIDDEN_SETTING, bool, False),
        sheets=_spelled(table.get(SHEETS_SETTING, object, "")),
    )
    with table.about("locales"):
        locales = tuple(dict.fromkeys(map(checked, table.texts("locales"))))
        rule = replace(rule, locales=locales if "locales" in table.values else None)
    table.refuse_others()
    columns.refuse_others()
    with table.about("source"):
        check_rule(replace(rule, target=""))
    with table.about("target"):
        check_rule(rule)
    with table.about("encoding"):
        read_choices(rule.encoding)
    with table.about("syntax"):
        chosen_syntax(rule.syntax)
    with table.about("format"):
        return replace(rule, format=rule.format and find_format("", b"", rule.format).id)


def _locale_settings(top: "_Table", usual: ProviderSettings | None) -> dict[str, LocaleSettings]:
    if not isinstance(top.values.get("locale", {}), dict):
        raise top.error("locale", "locale heads tables such as [locale.de]; did you mean locales?")
    tables = top.table("locale")
    settings: dict[str, LocaleSettings] = {}
    for name, values in tables.values.items():
        if not isinstance(values, dict):
            raise tables.error(name, "a language's settings go in a table, headed as [locale.de]")
        table = tables.table(name)
        fallback = table.get("fallback", object, "")
        if fallback is not False and not isinstance(fallback, str):
            raise table.error("fallback", 'fallback must be a language, as in "es", or false')
        own = LocaleSettings(fallback, table.get("code", str, ""), table.texts("plural_forms"))
        own = replace(
            _with_service(own, table, usual),
            tone=table.get("tone", str, "").strip(),
            instructions=table.get("instructions", str, "").strip(),
            style_guide=_style_guide(table),
        )
        table.refuse_others()
        with tables.about(name):
            settings = checked_locale_settings({**settings, name: own})
    return settings


def _style_guide(table: "_Table") -> str:
    path = table.path("style_guide")
    with table.about("style_guide"):
        return path and checked_guide_name(path)


def _with_service(
    own: LocaleSettings, table: "_Table", usual: ProviderSettings | None
) -> LocaleSettings:
    if isinstance(table.values.get("provider"), dict):
        raise table.error("provider", 'write provider = "NAME", with model and base_url beside it')
    name, model, url = (
        table.get(key, str, "").strip() for key in ("provider", "model", "base_url")
    )
    price = table.get("price", object, [])
    price = price if isinstance(price, list) else [price]
    if not all(type(part) in (int, float) for part in price):
        raise table.error(
            "price", "price must be [INPUT, OUTPUT] for tokens, or one for characters"
        )
    own = replace(own, provider=name.lower(), model=model, base_url=url, price=tuple(price))
    options = table.table("options")
    if not (service := own.service(usual)):
        if model or url or options.values:
            raise table.error("model" if model else "base_url", 'add provider = "NAME" beside it')
        return own
    with table.about("provider"):
        make_provider(ProviderSettings(service.provider), need_model=False)
    given = {key: str(options.get(key, object, "")) for key in PROVIDERS[service.provider].options}
    options.refuse_others()
    own = replace(own, options={key: value for key, value in given.items() if value})
    with table.about("options" if own.options and not url else "base_url"):
        make_provider(own.service(usual) or service, need_model=False)
    return own


def _provider(top: "_Table") -> ProviderSettings | None:
    table = top.table("provider")
    if not table.values:
        return None
    names = ("name", "model", "base_url", "tone", "instructions")
    name, model, base_url, tone, instructions = (table.get(key, str, "") for key in names)
    options = table.table("options")
    table.refuse_others()
    with table.about("name"):
        make_provider(ProviderSettings(name), need_model=False)
    name = name.strip().lower()
    given = {key: str(options.get(key, object, "")) for key in PROVIDERS[name].options}
    options.refuse_others()
    given = {key: value for key, value in given.items() if value}
    settings = ProviderSettings(name, model, base_url, tone, instructions, given)
    with table.about("options" if given and not base_url else "base_url"):
        make_provider(settings, need_model=False)
    return settings


class _Table:
    """One table, with the lines of the file so that an error can point at its own."""

    def __init__(self, values: dict[str, Any], lines: list[str], start: int = 0) -> None:
        self.values = values
        self._lines = lines
        self._start = start
        self._known: list[str] = []

    def _places(self, key: str) -> list[int]:
        name = rf"""["']?{re.escape(key)}["']?"""
        names_it = re.compile(rf"(?:^|[{{,.])\s*{name}\s*=|^\s*\[+(?:\w+\.)?{name}\]").search
        places = [n for n in range(self._start, len(self._lines)) if names_it(self._lines[n])]
        return places or [self._start]

    def error(self, key: str, cause: str) -> FormatError:
        return FormatError(cause, self._places(key)[0] + 1, CONFIG)

    @contextmanager
    def about(self, key: str) -> Iterator[None]:
        try:
            yield
        except TablocError as error:
            if isinstance(error, FormatError) and error.path == CONFIG:
                raise
            raise self.error(key, str(error)) from None

    def get(self, key: str, kind: type, default: Any) -> Any:
        self._known.append(key)
        value = self.values.get(key, default)
        fits = kind in (object, type(value)) or (kind is float and type(value) is int)
        if key in self.values and not fits:
            raise self.error(key, f"{key} must be {_KINDS.get(kind, f'a table, headed [{key}]')}")
        return value

    def path(self, key: str) -> str:
        return self._inside(key, self.get(key, str, ""))

    def paths(self, key: str) -> tuple[str, ...]:
        """One, or a list of them."""
        one = self.get(key, object, None)
        written = (one,) if isinstance(one, str) else self.texts(key)
        return tuple(self._inside(key, path) for path in written if path)

    def _inside(self, key: str, written: str) -> str:
        path = written.removeprefix("./")
        if path and not is_inside(path):
            raise self.error(key, f"{key} must be a path inside the repository, written with /")
        return path

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.get(key, object, [])
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise self.error(key, f'{key} must be a list of texts, as in {key} = ["…", "…"]')
        return tuple(value)

    def table(self, key: str) -> "_Table":
        return _Table(self.get(key, dict, {}), self._lines, self._places(key)[0])

    def tables(self, key: str) -> list["_Table"]:
        value = self.get(key, object, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.error(key, f"each of {key} must be a table, headed [[{key}]]")
        places = self._places(key)
        starts = places + places[-1:] * len(value)
        return [_Table(item, self._lines, at) for item, at in zip(value, starts, strict=False)]

    def refuse_others(self) -> None:
        for key in self.values:
            if key in self._known:
                continue
            if meant := get_close_matches(key, self._known, 1):
                advice = f"did you mean {meant[0]}?"
            elif _SECRET.search(key):
                advice = "this file is committed, so keys go in the environment instead"
            else:
                advice = f"the settings here are: {', '.join(self._known) or 'none'}"
            raise self.error(key, f"there is no setting {key!r} here; {advice}")
