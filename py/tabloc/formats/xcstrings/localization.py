"""One language's entry in a string catalog, to runs and back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tabloc.formats.base import Found
from tabloc.formats.keyed.tree import Key, Node, Value
from tabloc.inline.plurals import CATEGORIES
from tabloc.inline.strings import Tokens, parse, render
from tabloc.model.runs import Choice, Code, Run, Runs, joined

SUBSTITUTION = "stringsdict"
"""The syntax of a choice that a string refers to as `%#@name@`."""

_SYNTAX = Tokens.PRINTF | Tokens.TAGS
_REFERENCE = re.compile(r"%(?:\d+\$)?#@([^@]+)@")
_ANY_ARGUMENT = re.compile(r"%%|%(?:(\d+)\$)?(?:#@([^@]+)@)?")
_ARGUMENT = re.compile(r"%%|%arg")
_SPECIFIER = re.compile(r"%(?:(\d+)\$)?((?:hh|ll|[hlqzt])?[diuf])")


def _substitution(localization: Node | None, name: str) -> Node | None:
    substitutions = localization and localization.get("substitutions")
    return substitutions and substitutions.get(name)


def _argument(substitution: Node) -> str:
    """What `%arg` stands for."""
    number = substitution.get("argNum")
    position = f"{number.raw}$" if number and number.raw.isdigit() else ""
    return f"%{position}{substitution.text_at('formatSpecifier') or 'lld'}"


def _strings(node: Node | None) -> Iterator[str]:
    if node and node.key == "value" and node.text:
        yield node.text
    for member in node.members if node else ():
        yield from _strings(member)


def is_new(node: Node) -> bool:
    return (node.key, node.text) == ("state", "new") or any(map(is_new, node.members))


def _positions(localization: Node) -> dict[str, str]:
    """The argument that each substitution counts. Without `argNum`, its reference says."""
    found: dict[str, str] = {}
    for text in _strings(localization):
        arguments = (match for match in _ANY_ARGUMENT.finditer(text) if match[0] != "%%")
        for place, match in enumerate(arguments, 1):
            if match[2] and (substitution := _substitution(localization, match[2])):
                number = substitution.get("argNum")
                found.setdefault(match[2], number.raw if number else match[1] or str(place))
    return found


def counterparts(localization: Node, source: Node | None) -> dict[str, Node]:
    """The source's substitutions for those that a translation names or numbers differently."""
    if not (source and localization.get("substitutions")):
        return {}
    names = {position: name for name, position in _positions(source).items()}
    found = {}
    for name, position in _positions(localization).items():
        ours, theirs = (
            _substitution(source, names.get(position, "")),
            _substitution(localization, name),
        )
        if (
            ours
            and theirs
            and ours.get("argNum")
            and not (ours.key == name and theirs.get("argNum"))
        ):
            found[name] = ours
    return found


def read_localization(localization: Node, source: Node | None = None) -> Found:
    reader = _LocalizationReader(localization, counterparts(localization, source))
    runs = reader.runs(localization, "")
    return Found(runs, draft=bool(reader.states - {"translated", ""}))


@dataclass(slots=True)
class _LocalizationReader:
    localization: Node
    counterparts: dict[str, Node]
    states: set[str] = field(default_factory=set)

    def runs(self, node: Node, argument: str, name: str = "") -> Runs:
        """`argument` and `name` are those of the substitution that `node` is in."""
        if unit := node.get("stringUnit"):
            self.states.add(unit.text_at("state"))
            return self._string(unit.text_at("value"), argument)
        variations = node.get("variations")
        for kind in variations.members if variations else ():
            forms = (
                (str(key), self.runs(form, argument)) for key, form in (kind.children or {}).items()
            )
            if variants := tuple(pair for pair in forms if pair[1]):
                if kind.key == "plural":
                    return (
                        Choice("plural", name, _in_cldr_order(variants), SUBSTITUTION * bool(name)),
                    )
                return (Choice("select", str(kind.key), variants),)
        return ()

    def _string(self, text: str, argument: str) -> Runs:
        if argument:
            return parse(
                _ARGUMENT.sub(lambda m: argument if m[0] == "%arg" else m[0], text), _SYNTAX
            )
        if "#@" not in text:
            return parse(text, _SYNTAX)
        runs: list[Run] = []
        position = 0
        for reference in _REFERENCE.finditer(text):
            if substitution := _substitution(self.localization, reference[1]):
                runs += parse(text[position : reference.start()], _SYNTAX)
                model = self.counterparts.get(reference[1], substitution)
                runs += self.runs(substitution, _argument(model), str(model.key))
                position = reference.end()
        return joined((*runs, *parse(text[position:], _SYNTAX)))


def _in_cldr_order(variants: tuple[tuple[str, Runs], ...]) -> tuple[tuple[str, Runs], ...]:
    order = {name: at for at, name in enumerate(CATEGORIES)}
    return tuple(sorted(variants, key=lambda pair: order.get(pair[0], -1)))


def key_as_source(key: str) -> Runs:
    return parse(key, _SYNTAX)


def spell_localization(runs: Runs, state: str, models: list[Node]) -> dict[Key, Value]:
    """`models` are the entries that may define its substitutions, the best first."""
    writer = _Writer(state, models)
    spelled = writer.value(runs, "")
    if writer.substitutions:
        spelled["substitutions"] = dict(sorted(writer.substitutions.items()))
    return dict(sorted(spelled.items()))


@dataclass(slots=True)
class _Writer:
    state: str
    models: list[Node]
    substitutions: dict[Key, Value] = field(default_factory=dict)

    def value(self, runs: Runs, argument: str) -> dict[Key, Value]:
        only = runs[0] if len(runs) == 1 else None
        if isinstance(only, Choice) and only.syntax != SUBSTITUTION:
            return self._variations(only, argument)
        flat = tuple(self._flat(run, argument) for run in runs)
        return {"stringUnit": {"state": self.state, "value": render(flat, _SYNTAX)}}

    def _variations(self, choice: Choice, argument: str) -> dict[Key, Value]:
        forms: dict[Key, Value] = {
            key: self.value(runs, argument)
            for key, runs in sorted(choice.variants, key=lambda pair: pair[0])
        }
        return {"variations": {choice.selector if choice.kind == "select" else "plural": forms}}

    def _flat(self, run: Run, argument: str) -> Run:
        if isinstance(run, Choice):
            return Code("placeholder", "printf", self._reference(run))
        if isinstance(run, Code) and run.data == argument:
            return Code("placeholder", "printf", "%arg")
        return run

    def _reference(self, choice: Choice) -> str:
        original = choice.selector or "count"
        model = next(filter(None, (_substitution(m, original) for m in self.models)), None)
        definition: dict[Key, Value] = dict(model.children or {}) if model else _defined(choice)
        definition |= self._variations(choice, _argument(model) if model else "")
        # Two devices may word one substitution differently, and then each needs its own.
        name, count = original, 1
        while self.substitutions.setdefault(name, definition) != definition:
            count += 1
            name = f"{original}_{count}"
        references = (
            r for m in self.models for text in _strings(m) for r in _REFERENCE.finditer(text)
        )
        spelled = next((r[0] for r in references if r[1] == original), "%")
        return f"{spelled.partition('#')[0]}#@{name}@"


def _defined(choice: Choice) -> dict[Key, Value]:
    """For a substitution that no entry defines, by the number that it shows."""
    codes = (run.data for _, runs in choice.variants for run in runs if isinstance(run, Code))
    specifier = next(filter(None, map(_SPECIFIER.fullmatch, codes)), None)
    number = Node("argNum", 0, 0, 0)
    number.raw = (specifier and specifier[1]) or "1"
    return {"argNum": number, "formatSpecifier": specifier[2] if specifier else "lld"}
