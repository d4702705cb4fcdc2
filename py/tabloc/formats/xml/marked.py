"""Strings that hold both the file's markup and a string syntax, such as ICU round `<x/>`.

Each piece of markup stands in the string as one private character while the syntax is parsed or
rendered, so either may enclose the other.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.xml.escaping import escape
from tabloc.inline.strings import Grammar, parse, render
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, joined

_FIRST = 0x100000
_MAX_CODES = 0xFFFE
_STAND_IN = re.compile("([\U00100000-\U0010fffd])")
_START_TAG = re.compile(r"<[^<]*(?<!/)>")


class XmlText(NamedTuple):
    text: str
    codes: Sequence[Run] = ()
    """What the private characters of `text` stand for."""

    def runs(self, syntax: Grammar, spell: Callable[[str], str] = escape) -> Runs:
        """`spell` escapes text as the file does."""
        runs = parse(self.text, syntax)
        return self._restored(runs, spell) if self.codes else runs

    def expanded(self, spell: Callable[[str], str]) -> str:
        """As the file spells it."""
        if not self.codes:
            return spell(self.text)
        return "".join(
            run if isinstance(run, str) else run.data if isinstance(run, Code) else ""
            for run in self._split(spell(self.text))
        )

    def _split(self, text: str) -> list[Run]:
        return [
            self.codes[ord(piece) - _FIRST] if index % 2 else piece
            for index, piece in enumerate(_STAND_IN.split(text))
        ]

    def _restored(self, runs: Runs, spell: Callable[[str], str]) -> Runs:
        result: list[Run] = []
        for run in runs:
            if isinstance(run, str):
                result += self._split(run)
            elif isinstance(run, Choice):
                variants = tuple((key, self._restored(v, spell)) for key, v in run.variants)
                result.append(replace(run, variants=variants))
            elif not _STAND_IN.search(run.data):
                result.append(run)
            else:
                first, *rest = pieces = self._split(run.data)
                if run.type != "url" and not any(map(_is_tag, pieces)):
                    # Such as a placeholder in the attribute of an escaped tag: they move as one.
                    whole = XmlText(run.data, self.codes).expanded(spell)
                    result.append(Code(run.role, MARKUP, whole, run.label))
                elif isinstance(first, str):
                    result += (first and Code("placeholder", run.type, first), *rest)
        return joined(_nested(result))


def marked(runs: Iterable[Run]) -> XmlText:
    """From text and codes that are yet to be parsed."""
    codes: dict[Run, str] = {}
    text = "".join(
        _hidden(run, codes) if isinstance(run, str) else _stand_in(run, codes) for run in runs
    )
    return XmlText(text, tuple(codes))


def rendered(runs: Runs, syntax: Grammar) -> XmlText:
    if len(runs) == 1 and isinstance(runs[0], str):
        return XmlText(render(runs, syntax))
    codes: dict[Run, str] = {}
    return XmlText(render(_with_stand_ins(runs, codes), syntax), tuple(codes))


def _with_stand_ins(runs: Runs, codes: dict[Run, str]) -> Runs:
    result: list[Run] = []
    for run in runs:
        if isinstance(run, str):
            result.append(_hidden(run, codes))
        elif isinstance(run, Choice):
            variants = tuple((key, _with_stand_ins(form, codes)) for key, form in run.variants)
            result.append(replace(run, variants=variants))
        elif run.type == MARKUP:
            result.append(Code(run.role, MARKUP, _stand_in(run, codes)))
        else:
            result.append(run)
    return tuple(result)


def _stand_in(run: Run, codes: dict[Run, str]) -> str:
    if len(codes) >= _MAX_CODES:
        raise FormatError(f"a text is over the limit of {_MAX_CODES:,} inline codes")
    return codes.setdefault(run, chr(_FIRST + len(codes)))


def _hidden(text: str, codes: dict[Run, str]) -> str:
    """Text's own private characters stand for themselves."""
    return _STAND_IN.sub(lambda match: _stand_in(match[0], codes), text)


def _is_tag(run: Run) -> bool:
    """Whether it is half of an element, which XML itself needs to be nested properly."""
    if not isinstance(run, Code) or run.type != MARKUP:
        return False
    return run.data.startswith("</") or bool(_START_TAG.fullmatch(run.data))


def _nested(runs: list[Run]) -> list[Run]:
    """Other pairs become placeholders where they cross an element's tags, or each other."""
    unclosed: list[tuple[int, Code]] = []
    lone: list[tuple[int, Code]] = []
    for index, run in enumerate(runs):
        if not isinstance(run, Code) or run.role == "placeholder":
            continue
        if run.role == "open":
            unclosed.append((index, run))
            continue
        while _is_tag(run) and unclosed and not _is_tag(unclosed[-1][1]):
            lone.append(unclosed.pop())
        if unclosed and _is_tag(unclosed[-1][1]) == _is_tag(run):
            unclosed.pop()
        else:
            lone.append((index, run))
    for index, code in lone + unclosed:
        runs[index] = replace(code, role="placeholder")
    return runs
