"""Lays a source out as flat segments, one for each plural form that a language needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabloc.inline import forms, pipes, positions
from tabloc.inline.hoisting import hoisted
from tabloc.inline.identity import (
    all_identified,
    count_of,
    counter_within,
    identified,
    is_unnumbered,
    selector_identity,
    subject,
)
from tabloc.inline.plurals import flattened
from tabloc.inline.prose import has_text
from tabloc.inline.tokens import has_printf, with_percent_codes
from tabloc.model.blocks import NO_SYNTAX, FileSyntax
from tabloc.model.runs import Choice, Code, Run, Runs, joined

CHOICE = "choice"
"""The type of the code that holds a choice's place in the text around it."""

MAX_NESTED_PLURALS = 4
"""Nested plurals multiply. One with more levels than this keeps the forms that the source has."""


class Segment(NamedTuple):
    runs: Runs
    """Holds no `Choice`."""
    label: str = ""
    """The way to it, such as "few" or "female · one"."""
    plural: str = ""
    """The category with samples, such as "few: 2, 3, 4, 22"."""
    optional: tuple[Code, ...] = ()
    """Codes that this form may leave out."""
    count_code: Code | None = None
    """The code that shows the number of a plural form."""


@dataclass(slots=True)
class _Level:
    runs: Runs
    """With a stand-in code for each choice."""
    index: int | None
    """Its segment, or None if it has no words of its own."""
    branches: dict[Code, "_Branches"] = field(default_factory=dict)


class _Branches(NamedTuple):
    choice: Choice
    levels: dict[str, _Level]


class _Path(NamedTuple):
    labels: tuple[str, ...] = ()
    plural: str = ""
    counter: str = "#"
    optional: tuple[str, ...] = ()
    """The identities of the counts that only one number can have here."""
    counts: tuple[str, ...] = ()
    """The identities of the number that picks this form."""


def _choices(runs: Runs) -> list[Choice]:
    return [run for run in runs if isinstance(run, Choice)]


def _nested_plurals(choice: Choice) -> int:
    deepest = 0
    for _, branch in choice.variants:
        for inner in _choices(branch):
            deepest = max(deepest, _nested_plurals(inner))
    return deepest + (choice.kind != "select")


def _counterparts(choices: Sequence[Choice], target: Runs) -> list[Choice | None]:
    """For each choice, the target's on the same argument. A translation may reorder them."""
    waiting: dict[tuple[str, str], list[Choice]] = {}
    for choice in reversed(_choices(target)):
        waiting.setdefault(subject(choice), []).append(choice)
    found = (waiting.get(subject(c)) for c in choices)
    return [candidates.pop() if candidates else None for candidates in found]


class Layout:
    __slots__ = ("_root", "segments")

    def __init__(self, segments: list[Segment], root: _Level | None = None) -> None:
        self.segments = segments
        self._root = root

    def assemble(self, texts: Sequence[Runs]) -> Runs:
        """The target that has these texts, one for each segment."""
        return _assemble(self._root, texts) if self._root else texts[0]

    def split(self, target: Runs) -> list[Runs]:
        """An existing target's text for each segment, and () where it has none."""
        texts: list[Runs] = [()] * len(self.segments)
        _split(self._root or _Level((), 0), target, texts)
        return texts


def _assemble(level: _Level, texts: Sequence[Runs]) -> Runs:
    runs: list[Run] = []
    for run in level.runs if level.index is None else texts[level.index]:
        if not isinstance(run, Code) or run not in level.branches:
            runs.append(run)
            continue
        choice, levels = level.branches[run]
        keyed = zip(_stored_keys(choice, list(levels)), levels.values(), strict=True)
        variants = [(key, _assemble(inner, texts)) for key, inner in keyed]
        if not choice.syntax and has_printf((choice,)):
            variants = [(key, with_percent_codes(form)) for key, form in variants]
        if choice.syntax == pipes.PIPES and len(variants) == 1:
            runs += variants[0][1]
        else:
            runs.append(replace(choice, variants=tuple(variants)))
    return joined(runs)


def _stored_keys(choice: Choice, keys: Sequence[str]) -> Sequence[str]:
    return positions.stored_keys(keys) if positions.is_positional(choice) else keys


def _split(level: _Level, target: Runs, texts: list[Runs]) -> None:
    if level.index is None:
        target = hoisted(target)
    found = _counterparts([branches.choice for branches in level.branches.values()], target)
    stand_ins: dict[int, Code] = {}
    for (code, (choice, levels)), counterpart in zip(level.branches.items(), found, strict=True):
        if counterpart:
            stand_ins[id(counterpart)] = code
            variants = dict(counterpart.variants)
            keys = _stored_keys(choice, list(levels))
            for key, inner in zip(keys, levels.values(), strict=True):
                _split(inner, variants.get(key, ()), texts)
        elif level.index is None and len(found) == 1 and levels:
            _split(levels.get("other") or list(levels.values())[-1], target, texts)
    if level.index is not None:
        texts[level.index] = flattened(tuple(stand_ins.get(id(run), run) for run in target))


class _Builder:
    def __init__(self, locale: str, syntax: FileSyntax, editing: bool) -> None:
        self.locale = locale
        self.syntax = syntax
        self.editing = editing
        self.segments: list[Segment] = []

    def level(self, source: Runs, like: Runs, path: _Path) -> _Level:
        original, source, like = _choices(source), hoisted(source), hoisted(like)
        if None in _counterparts(_choices(like), source):
            source = _reshaped(source, like)
            original = _choices(source)
        elif len(like) > 1 and len(source) == 1 and _choices(like):
            source, original = like, _choices(like)
        choices = _choices(source)
        codes = [
            Code("placeholder", CHOICE, f"{{{choice.selector}#{number}}}", choice.selector)
            for number, choice in enumerate(choices, 1)
        ]
        remaining = iter(codes)
        runs = tuple(next(remaining) if isinstance(run, Choice) else run for run in source)
        level = _Level(runs, None)
        if not choices or has_text(runs) or (self.editing and len(runs) > 1):
            level.index = len(self.segments)
            label = " · ".join(path.labels)
            shown = identified(runs, path.counter) if path.counts else ()
            count = next((code for identity, code in shown if identity in path.counts), None)
            optional = self.optional(runs, like, path)
            self.segments.append(Segment(runs, label, path.plural, optional, count))
        counterparts = _counterparts(choices, like)
        for code, choice, bare, existing in zip(
            codes, choices, original, counterparts, strict=True
        ):
            named = len(choices) > 1 or level.index is not None
            here = path._replace(labels=(*path.labels, choice.selector)) if named else path
            level.branches[code] = self.branches(choice, bare, existing, here)
        return level

    def branches(
        self, choice: Choice, bare: Choice, existing: Choice | None, path: _Path
    ) -> _Branches:
        """`bare` is the choice before any text was moved into it, and decides what is the count."""
        keys = forms.target_keys(choice, self.locale, self.syntax, existing)
        if choice.kind != "select" and _nested_plurals(choice) > MAX_NESTED_PLURALS:
            keys = [key for key in keys if key in dict(choice.variants)] or keys
        whole = {
            id(old): new for (_, old), (_, new) in zip(bare.variants, choice.variants, strict=True)
        }
        if positions.is_positional(bare):
            bare = positions.as_source(bare, self.syntax)
        own = dict(existing.variants) if existing else {}
        counter = counter_within(choice, path.counter)
        counts = (
            path.counts if choice.kind == "select" else (count_of(bare), selector_identity(choice))
        )
        levels: dict[str, _Level] = {}
        for key, stored in zip(keys, _stored_keys(choice, keys), strict=True):
            source = whole[id(forms.source_form(bare, key, self.locale))]
            if choice.syntax == pipes.PIPES and forms.is_spaced(choice):
                source = _spaced(source, key == keys[0], key == keys[-1])
            optional = path.optional
            if forms.is_one_number(choice, key, self.locale):
                optional += (count_of(bare), selector_identity(choice))
            hint = forms.hint(choice, key, keys, self.locale) or path.plural
            inner = _Path((*path.labels, key), hint, counter, optional, counts)
            levels[key] = self.level(source, own.get(stored, ()), inner)
        return _Branches(choice, levels)

    def optional(self, runs: Runs, like: Runs, path: _Path) -> tuple[Code, ...]:
        if not path.optional:
            return ()
        unnumbered = [run for run in runs if isinstance(run, Code) and is_unnumbered(run)]
        codes = [
            code
            for identity, code in identified(runs, path.counter)
            if identity in path.optional and code.type != "tag"
        ]
        # Leaving one out would shift those after it, or turn "%%" into two signs.
        codes = [c for c in codes if c not in unnumbered[:-1]]
        if any(isinstance(run, str) and "%" in run for run in runs):
            codes = [code for code in codes if code.type != "printf"]
        if not codes and not unnumbered:
            shown = all_identified(like, path.counter)
            codes = [shown[identity] for identity in path.optional if identity in shown]
        return tuple(dict.fromkeys(codes))


def _spaced(runs: Runs, first: bool, last: bool) -> Runs:
    """A form with one space towards each pipe beside it."""
    trimmed = list(runs)
    if trimmed and isinstance(trimmed[0], str):
        trimmed[0] = trimmed[0].lstrip(" ")
    if trimmed and isinstance(trimmed[-1], str):
        trimmed[-1] = trimmed[-1].rstrip(" ")
    return joined((" " * (not first), *trimmed, " " * (not last)))


def _reshaped(source: Runs, like: Runs) -> Runs:
    """The source within the structure of a target that has choices which the source lacks."""
    choice = like[0]
    if len(like) > 1 or not isinstance(choice, Choice):
        # No part of the source answers to the pieces of such a target, so it stands for itself.
        return like
    return (replace(choice, variants=tuple((key, source) for key, _ in choice.variants)),)


def layout(source: Runs, locale: str, like: Runs = (), syntax: FileSyntax = NO_SYNTAX) -> Layout:
    """`like` is an existing target, whose own branches and choices are kept."""
    for run in source + like:
        if isinstance(run, Choice):
            builder = _Builder(locale, syntax, bool(like))
            root = builder.level(source, like, _Path())
            return Layout(builder.segments, root)
    return Layout([Segment(source)])
