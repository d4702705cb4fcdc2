"""An entry's format string and variables, as runs and back."""

import re
from collections.abc import Sequence
from itertools import count

from tabloc.errors import FormatError
from tabloc.formats.stringsdict.plist import Table
from tabloc.inline.plurals import CATEGORIES, categories, is_single_number
from tabloc.inline.strings import Tokens, parse, render
from tabloc.model.runs import Choice, Code, Run, Runs, joined

_FORMAT = "NSStringLocalizedFormatKey"
_RULE = "NSStringFormatSpecTypeKey"
_PLURAL_RULE = "NSStringPluralRuleType"
_SYNTAX = "stringsdict"
_VARIABLE = re.compile(r"%%|(%(?:\d+\$)?[\d.]*#@)([^@\s%]+)@")
_COPY = re.compile(r"_\d+\Z")
_MAX_VARIABLES = 500
_ARGUMENT = Code("placeholder", "printf", "%@")


def is_setting(key: str) -> bool:
    return key.startswith("NSString")


def _texts(table: Table) -> dict[str, str]:
    return {k: v for k, v in table.items() if isinstance(v, str) and not is_setting(k)}


def _variables(entry: Table) -> dict[str, Table]:
    return {name: table for name, table in entry.items() if isinstance(table, dict)}


def _references(entry: Table) -> dict[str, str]:
    """How each variable is referred to, up to its name, such as "%2$#@"."""
    texts = [entry.get(_FORMAT, "")]
    texts += (text for table in _variables(entry).values() for text in table.values())
    found = (pair for text in texts if isinstance(text, str) for pair in _VARIABLE.findall(text))
    return {name: start for start, name in found if name}


def _parse(text: str) -> Runs:
    """Every text is a format, so `%%` is a percent sign even where there is no argument."""
    if "%%" not in text:
        return parse(text, Tokens.PRINTF)
    return parse("%@" + text, Tokens.PRINTF)[1:]


def _render(runs: Sequence[Run]) -> str:
    return render((_ARGUMENT, *runs), Tokens.PRINTF).removeprefix(_ARGUMENT.data)


class VariableReader:
    """With `source`, a translation's variables take the names that they have there."""

    def __init__(self, entry: Table, locale: str, source: Table | None = None) -> None:
        self._entry = entry
        self._locale = locale
        self._source = _variables(source or {})
        self._variables = _variables(entry)
        self._expanded = 0
        ours, theirs = list(_references(source or {})), list(_references(entry))
        renamed = len(ours) == len(theirs) and not set(ours) & set(theirs)
        self._names = dict(zip(theirs, ours, strict=True)) if renamed else {}

    def runs(self) -> Runs:
        if isinstance(text := self._entry.get(_FORMAT), str):
            return self._expand(text, ())
        # Variants by width or by device stand in place of a format.
        for rule, table in self._variables.items():
            if is_setting(rule) and table and len(_texts(table)) == len(table):
                variants = tuple((key, _parse(text)) for key, text in _texts(table).items())
                return (Choice("select", rule, variants, _SYNTAX),)
        return ()

    def _expand(self, text: str, within: tuple[str, ...]) -> Runs:
        runs: list[Run] = []
        position = 0
        for match in _VARIABLE.finditer(text):
            name = match[2]
            if name in self._variables and name not in within and _texts(self._variables[name]):
                runs += (*_parse(text[position : match.start()]), self._choice(name, within))
                position = match.end()
        return joined((*runs, *_parse(text[position:])))

    def _choice(self, name: str, within: tuple[str, ...]) -> Choice:
        self._expanded += 1
        if self._expanded > _MAX_VARIABLES or len(within) > 20:
            raise FormatError(f"its variables expand past the limit of {_MAX_VARIABLES}")
        table = self._variables[name]
        variants = {key: self._expand(text, (*within, name)) for key, text in _texts(table).items()}
        name = self._names.get(name, name)
        if name not in self._source and _COPY.sub("", name) in self._source:
            name = _COPY.sub("", name)
        if table.get(_RULE, _PLURAL_RULE) != _PLURAL_RULE:
            return Choice("select", name, tuple(variants.items()), _SYNTAX)
        forms = [(key, variants[key]) for key in CATEGORIES if key in variants]
        # Apple uses "zero" for 0 in every language, whether or not it has that category.
        if "zero" in variants and "zero" not in categories(self._locale):
            forms[0] = ("=0", variants["zero"])
        elif "zero" in variants and "zero" in self._source.get(name, ()):
            forms.insert(0, ("=0", variants["zero"]))
        return Choice("plural", name, tuple(forms), _SYNTAX)


class Builder:
    """The entry that spells a translation. `old` is the entry that it replaces."""

    def __init__(self, source: Table, old: Table, locale: str) -> None:
        self._locale = locale
        self._old = old
        self._models = _variables(source) | _variables(old)
        self._references = _references(source) | _references(old)
        self._built: dict[str, Table] = {}

    def entry(self, runs: Runs) -> Table:
        first = runs[0] if runs else None
        if isinstance(first, Choice) and is_setting(first.selector):
            return {first.selector: {key: self._text(variant) for key, variant in first.variants}}
        entry: Table = {_FORMAT: self._text(runs), **self._built}
        return entry | {key: value for key, value in self._old.items() if self._is_unused(key)}

    def _is_unused(self, key: str) -> bool:
        """What the old entry held without referring to it is not ours to remove."""
        return key != _FORMAT and key not in self._references and key not in self._built

    def _text(self, runs: Runs) -> str:
        return _render([self._variable(run) if isinstance(run, Choice) else run for run in runs])

    def _variable(self, choice: Choice) -> Code:
        base = choice.selector or "count"
        model = self._models.get(base, {_RULE: _PLURAL_RULE, "NSStringFormatValueTypeKey": "d"})
        table: Table = {key: value for key, value in model.items() if is_setting(key)}
        variants = dict(choice.variants)
        if choice.kind == "plural":
            if "=0" in variants and (
                "zero" not in variants or is_single_number(self._locale, "zero")
            ):
                variants["zero"] = variants["=0"]
            variants = {key: variants[key] for key in CATEGORIES if key in variants}
        table.update((key, self._text(variant)) for key, variant in variants.items())
        # A variable that several forms refer to may need other words after each of them.
        names = (base if number == 1 else f"{base}_{number}" for number in count(1))
        name = next(name for name in names if self._built.setdefault(name, table) == table)
        return Code("placeholder", "printf", f"{self._references.get(base, '%#@')}{name}@")
