"""Between Fluent's patterns and runs."""

import re
from collections.abc import Iterator
from typing import Literal

from fluent.syntax import ast
from fluent.syntax.serializer import serialize_expression

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING
from tabloc.formats.fluent.resource import INDENT, Slot, span
from tabloc.formats.text import TOO_DEEP
from tabloc.inline.plurals import CATEGORIES, categories
from tabloc.inline.strings import Tokens, balanced, parse
from tabloc.model.runs import Choice, Code, Run, Runs, joined

SYNTAX = "fluent"

_Kind = Literal["plural", "selectordinal", "select"]
# What a pattern cannot hold as it is: braces, a line that starts like a variant or an attribute,
# and white space at either end or alone on a line. A placeable is stood in for by a null.
_UNWRITABLE = re.compile(r"[{}]|\r|\A[ \n]+|(?<![ \n])[ \n]++\Z|(?<=\n) *+(?:[\[*.]|(?<= )(?=\n))")
_HOLE = "\0"


class FluentSpelling:
    """What a source pattern settles for its translations, since runs do not hold it."""

    def __init__(self) -> None:
        self.codes: dict[str, Code] = {}
        """By their normal form, so that `{$n}` and `{ $n }` are one code."""
        self.kinds: dict[str, _Kind] = {}
        self.defaults: dict[str, str] = {}
        """The key of the default variant, by selector."""


class PatternReader:
    def __init__(self, text: str, locale: str, spelling: FluentSpelling, is_source: bool) -> None:
        self._text = text
        self._locale = locale
        self._spelling = spelling
        self._is_source = is_source

    def runs(self, pattern: ast.Pattern, depth: int = 0) -> Runs:
        if depth > MAX_NESTING:
            raise FormatError(TOO_DEEP)
        parts = joined(self._part(element, depth) for element in pattern.elements)
        return _with_tags(parts)

    def _part(self, element: ast.TextElement | ast.Placeable, depth: int) -> Run:
        if isinstance(element, ast.TextElement):
            return element.value
        expression = element.expression
        if isinstance(expression, ast.StringLiteral):
            return str(expression.parse()["value"])
        if isinstance(expression, ast.SelectExpression):
            return self._choice(expression, depth)
        normal = f"{{ {serialize_expression(expression)} }}"
        if self._is_source:
            written = self._text[slice(*span(element))]
            is_usable = written.startswith("{") and "\n" not in written
            code = Code("placeholder", SYNTAX, written if is_usable else normal)
            return self._spelling.codes.setdefault(normal, code)
        return self._spelling.codes.get(normal) or Code("placeholder", SYNTAX, normal)

    def _choice(self, select: ast.SelectExpression, depth: int) -> Choice:
        selector = serialize_expression(select.selector)
        names = [_name(variant.key) for variant in select.variants]
        kind = self._kind(selector, names)
        keys = [f"={name}" if kind != "select" and name.isdigit() else name for name in names]
        variants: dict[str, Runs] = {}
        for key, variant in zip(keys, select.variants, strict=True):
            variants.setdefault(key, self.runs(variant.value, depth + 1))
        default = next(key for key, v in zip(keys, select.variants, strict=True) if v.default)
        if kind != "select":
            # The default stands for "other", and for a last category that was not spelled out.
            needed = categories(self._locale, ordinal=kind == "selectordinal")
            missing = [name for name in needed if name not in variants and name != "other"]
            if len(missing) == 1 and len(variants) > 2 and not self._is_source:
                variants[missing[0]] = variants[default]
                variants[default] = variants.pop(default)
            variants.setdefault("other", variants[default])
        elif self._is_source:
            self._spelling.defaults.setdefault(selector, default)
        elif default != self._spelling.defaults.get(selector):
            variants[default] = variants.pop(default)
        if self._is_source:
            self._spelling.kinds.setdefault(selector, kind)
        return Choice(kind, selector, tuple(variants.items()), SYNTAX)

    def _kind(self, selector: str, names: list[str]) -> _Kind:
        counts = selector.startswith(("$", "NUMBER(")) and any(n in CATEGORIES for n in names)
        if not counts or not all(name in CATEGORIES or name.isdigit() for name in names):
            return "select"
        if self._spelling.kinds.get(selector) == "select":
            return "select"
        return "selectordinal" if '"ordinal"' in selector else "plural"


def _name(key: ast.Identifier | ast.NumberLiteral) -> str:
    return key.name if isinstance(key, ast.Identifier) else key.value


def _with_tags(parts: Runs) -> Runs:
    """Tags are found in the whole pattern, because a pair may have placeables inside it."""
    others = [part for part in parts if not isinstance(part, str)]
    text = "".join(part if isinstance(part, str) else _HOLE for part in parts)
    if text.count(_HOLE) != len(others):
        return parts
    placeables = iter(others)

    def filled(run: Run) -> Iterator[Run]:
        data = run if isinstance(run, str) else run.data if isinstance(run, Code) else ""
        if _HOLE not in data:
            yield run
            return
        for number, piece in enumerate(data.split(_HOLE)):
            if number:
                yield next(placeables)
            if piece:
                yield Code("placeholder", run.type, piece) if isinstance(run, Code) else piece

    return balanced(part for run in parse(text, Tokens.TAGS) for part in filled(run))


def spell(runs: Runs, slot: Slot, spelling: FluentSpelling) -> str:
    """What goes after the equals sign, with LF line ends."""
    return _pattern(runs, slot.lead or " ", slot.indent, spelling)


def _pattern(runs: Runs, lead: str, indent: str, spelling: FluentSpelling) -> str:
    placeables: list[str] = []
    pieces: list[str] = []
    for run in runs:
        if isinstance(run, Choice):
            placeables.append(_select(run, indent, spelling))
        elif isinstance(run, Code) and run.type == SYNTAX:
            placeables.append(run.data)
        else:
            pieces.append((run if isinstance(run, str) else run.data).replace(_HOLE, ""))
            continue
        pieces.append(_HOLE)
    text = _UNWRITABLE.sub(_literal, "".join(pieces)) or '{ "" }'
    if "\n" in text and "\n" not in lead:
        # Only a pattern that starts on its own line keeps the indentation of the others.
        lead = f"\n{indent}"
    if "\n" in lead and text[0] in "[*.":
        text = f'{{ "{text[0]}" }}{text[1:]}'
    first, *rest = re.sub(r"\n(?!\n)", f"\n{indent}", text).split(_HOLE)
    return lead + first + "".join(a + b for a, b in zip(placeables, rest, strict=True))


def _literal(text: re.Match[str]) -> str:
    escaped = text[0].replace("\n", "\\u000A").replace("\r", "\\u000D")
    return f'{{ "{escaped}" }}'


def _select(choice: Choice, indent: str, spelling: FluentSpelling) -> str:
    keys = [key for key, _ in choice.variants]
    wanted = spelling.defaults.get(choice.selector) if choice.kind == "select" else "other"
    default = wanted if wanted in keys else keys[-1]
    inner = indent + INDENT
    lines = [f"{{ {choice.selector} ->"]
    for key, runs in choice.variants:
        margin = f"{inner[:-1]}*" if key == default else inner
        pattern = _pattern(runs, " ", inner + INDENT, spelling)
        lines.append(f"{margin}[{key.removeprefix('=')}]{pattern}")
    return "\n".join([*lines, f"{indent}}}"])
