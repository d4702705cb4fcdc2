"""Content as runs: text, the codes that must survive translation, and choices between variants."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any, Literal, TypeAlias

Role: TypeAlias = Literal["placeholder", "open", "close"]

Counting: TypeAlias = Literal["cldr", "integer"]
"""Which plural forms a language needs: all of CLDR's, or only those that gettext and Qt count."""

MARKUP = "markup"
"""The type of a code that belongs to the file's own syntax, and is written back unescaped."""


@dataclass(frozen=True, slots=True)
class Code:
    """Something inside a text that is not to be translated.

    Within one sequence of runs, `open` and `close` codes nest properly. A tag that has no
    partner is a `placeholder`.
    """

    role: Role
    type: str
    """`MARKUP`, or the string syntax that it belongs to, such as "printf", "icu" or "tag"."""
    data: str
    """Its exact spelling."""
    label: str = ""
    """A short name to show in place of a long spelling."""


@dataclass(frozen=True, slots=True)
class Choice:
    """Variants of which the program picks one, by a number or by a keyword."""

    kind: Literal["plural", "selectordinal", "select"]
    selector: str
    """The argument that decides, or "" where the format does not name it."""
    variants: tuple[tuple[str, "Runs"], ...]
    """Keyed by CLDR category, by `=N` for an exact number, or by keyword in a select."""
    syntax: str = ""
    """Who spells it: "icu", "fluent" and so on, or "" for a file's own plural entries."""
    counting: Counting = "cldr"
    offset: int = 0


Run: TypeAlias = str | Code | Choice
Runs: TypeAlias = tuple[Run, ...]
"""Never holds an empty string, or two strings side by side; `joined` sees to that."""

_JSON = "\x01"
_FLAT = "\x02"
_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_new_digest = blake2b(digest_size=8).copy
_ROLES: dict[str, Role] = {"p": "placeholder", "o": "open", "c": "close"}


def joined(runs: Iterable[Run]) -> Runs:
    result: list[Run] = []
    for run in runs:
        if not isinstance(run, str):
            result.append(run)
        elif result and isinstance(result[-1], str):
            result[-1] += run
        elif run:
            result.append(run)
    return tuple(result)


def as_codes(runs: Runs, find: Callable[[str], Iterable[tuple[int, Code]]]) -> Runs:
    """`find` gives a text's codes in order, each with the offset at which its `data` stands."""
    result: list[Run] = []
    for run in runs:
        if not isinstance(run, str):
            result.append(run)
            continue
        position = 0
        for start, code in find(run):
            result += run[position:start], code
            position = start + len(code.data)
        result.append(run[position:])
    return joined(result)


def as_text(runs: Runs, code_type: str) -> Runs:
    return joined(r.data if isinstance(r, Code) and r.type == code_type else r for r in runs)


def walk(runs: Runs) -> Iterator[Run]:
    """Every run, going into each variant of each choice."""
    for run in runs:
        yield run
        if isinstance(run, Choice):
            for _, variant in run.variants:
                yield from walk(variant)


def plain_text(runs: Runs) -> str:
    """The words alone, with a line for each variant."""
    return "".join(
        run if isinstance(run, str) else "\n".join(plain_text(v) for _, v in run.variants)
        for run in runs
        if not isinstance(run, Code)
    )


def longest_length(runs: Runs) -> int:
    """In characters. A placeholder counts as nothing, because its value is not known."""
    return sum(
        max((longest_length(variant) for _, variant in run.variants), default=0)
        if isinstance(run, Choice)
        else len(run if isinstance(run, str) else run.data * (run.type == "url"))
        for run in runs
    )


def split_gap(runs: Runs) -> tuple[Runs, str]:
    """The runs without the white space at their end, and that."""
    if not runs or not isinstance(last := runs[-1], str):
        return runs, ""
    words = last.rstrip()
    return joined((*runs[:-1], words)), last[len(words) :]


def codes_in(runs: Runs) -> list[Code]:
    return [run for run in walk(runs) if isinstance(run, Code)]


def spelled(runs: Runs) -> str:
    """For people to read: codes as they are spelled, and choices in the manner of ICU."""
    text = ""
    for run in runs:
        if isinstance(run, str):
            text += run
        else:
            text += run.data if isinstance(run, Code) else _spell_choice(run)
    return text


def _spell_choice(choice: Choice) -> str:
    variants = " ".join(f"{key} {{{spelled(variant)}}}" for key, variant in choice.variants)
    return f"{{{choice.selector or 'n'}, {choice.kind}, {variants}}}"


def runs_to_json(runs: Runs) -> list[Any]:
    return [run if isinstance(run, str) else _structure_to_json(run) for run in runs]


def _structure_to_json(run: Code | Choice) -> list[Any]:
    if isinstance(run, Code):
        code = [run.role[0], run.type, run.data]
        return [*code, run.label] if run.label else code
    variants = [[key, runs_to_json(variant)] for key, variant in run.variants]
    return [run.kind, run.selector, variants, run.syntax, run.counting, run.offset]


def runs_from_json(values: list[Any]) -> Runs:
    return tuple(v if isinstance(v, str) else _structure_from_json(v) for v in values)


def _structure_from_json(value: list[Any]) -> Code | Choice:
    if value[0] in _ROLES:
        return Code(_ROLES[value[0]], *value[1:])
    variants = tuple((key, runs_from_json(variant)) for key, variant in value[2])
    return Choice(value[0], value[1], variants, *value[3:])


def dump_runs(runs: Runs) -> str:
    """The stored form. Plain text is stored as itself, so the journal can share its row.

    Text with codes is a list with separators, which is several times quicker than the JSON that
    serves for everything else.
    """
    if len(runs) == 1 and isinstance(runs[0], str) and runs[0][:1] > _FLAT:
        return runs[0]
    pieces = []
    marks = 0
    for run in runs:
        if isinstance(run, str):
            pieces.append(run)
        elif isinstance(run, Code):
            pieces.append(f"\x1f{run.role[0]}{run.type}\x1f{run.data}\x1f{run.label}")
            marks += 3
    flat = "\x1e".join(pieces)
    is_whole = len(pieces) == len(runs) == flat.count("\x1e") + 1
    if is_whole and flat.count("\x1f") == marks:
        return _FLAT + flat
    return _JSON + _to_json(runs_to_json(runs))


def load_runs(stored: str) -> Runs:
    form = stored[:1]
    if form == _FLAT:
        pieces = stored[1:].split("\x1e")
        return tuple([_load_code(piece) if piece[:1] == "\x1f" else piece for piece in pieces])
    return runs_from_json(json.loads(stored[1:])) if form == _JSON else (stored,)


@lru_cache(maxsize=4096)
def _load_code(piece: str) -> Code:
    return Code(_ROLES[piece[1]], *piece[2:].split("\x1f"))


def fingerprint(text: str) -> str:
    digest = _new_digest()
    digest.update(text.encode("utf-8", "surrogatepass"))
    return digest.hexdigest()


def runs_hash(runs: Runs) -> str:
    return fingerprint(dump_runs(runs))
