"""Words in a translation that look like a placeholder, and would be shown or taken for one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from tabloc.inline import icu, kinds
from tabloc.inline.identity import ARGUMENT, identities
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import FileSyntax
from tabloc.model.runs import Choice, Code, Run, Runs, codes_in, joined, plain_text

_ANYWHERE = kinds.PRINTF | kinds.BRACES | kinds.DOUBLE_BRACES
_OF_TYPE = {
    "qt": kinds.QT,
    "wiki": kinds.WIKI,
    "dollar": kinds.DOLLAR,
    "colon": kinds.COLON,
    "underscores": kinds.UNDERSCORES,
    "ruby": kinds.RUBY,
}
_has_colon_name = re.compile(":[A-Za-z]").search
# Many languages join an ending to a percent sign, as in "5%-a" or "5%ig".
_is_plain_printf = lazy_pattern(
    r"%(?:[0-9]+\$|\([\w.-]+\))?(?:0[0-9])?(?:\.[0-9])?(?:l{0,2}[sdfiu]|@)(?![A-Za-z])"
    r"|%(?:[0-9]+\$)?[bceEgGopxX](?!\w)"
).match

_Finder = Callable[[str, bool], Iterator[Run]]


def _finder(source: Runs, syntax: FileSyntax) -> _Finder:
    """It splits a text, which may come straight after a code, into words and lookalikes."""
    own = codes_in(source)
    types = {c.type for c in own if any(i[0] in (ARGUMENT, "#") for i in identities(c))} - {"tag"}
    flags = syntax_named(syntax.name).unescapable.value | (_ANYWHERE if types else 0)
    for name in types:
        flags |= _OF_TYPE.get(name, 0)
    words = plain_text(source)
    worded = {run.type for run in scan(words, flags) if isinstance(run, Code)} - {"printf"}
    by_spelling = {code.data: code for code in own}

    def split(text: str, follows_code: bool) -> Iterator[Run]:
        if "{" in text and icu.has_choice(text) and not icu.has_choice(words):
            yield Code("placeholder", kinds.BROKEN, text)
            return
        position = 0
        for run in scan(text, flags) if flags else ():
            if not isinstance(run, Code) or (start := text.find(run.data, position)) < 0:
                continue
            is_ending = text[start - 1].isdigit() if start else follows_code
            if (
                any(identity[0] == ARGUMENT for identity in identities(run))
                and run.type not in worded
                and run.data not in words
                and not (run.type == "printf" and not _is_plain_printf(text, start))
                and not (run.type in ("printf", "colon") and is_ending)
            ):
                yield from (text[position:start], by_spelling.get(run.data, run))
                position = start + len(run.data)
        yield text[position:]

    return split


def _is_suspect(target: Runs) -> bool:
    for run in target:
        if type(run) is str:
            if "%" in run or "{" in run or "$" in run or "__" in run or _has_colon_name(run):
                return True
        elif isinstance(run, Choice) and any(_is_suspect(form) for _, form in run.variants):
            return True
    return False


def lookalikes(source: Runs, target: Runs, syntax: FileSyntax) -> list[Code]:
    if not _is_suspect(target):
        return []
    found: list[Code] = []
    _with_codes(target, _finder(source, syntax), found)
    return list(dict.fromkeys(found))


def with_lookalikes_as_codes(source: Runs, target: Runs, syntax: FileSyntax) -> Runs:
    """For typed text, in which a placeholder that is spelled out is meant as one."""
    return _with_codes(target, _finder(source, syntax), []) if _is_suspect(target) else target


def _with_codes(runs: Runs, split: _Finder, found: list[Code]) -> Runs:
    result: list[Run] = []
    for index, run in enumerate(runs):
        if isinstance(run, str):
            pieces = list(split(run, index > 0))
            found += (piece for piece in pieces if isinstance(piece, Code))
            result += pieces
        elif isinstance(run, Choice):
            forms = tuple((key, _with_codes(form, split, found)) for key, form in run.variants)
            result.append(replace(run, variants=forms))
        else:
            result.append(run)
    return joined(result)
