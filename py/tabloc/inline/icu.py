"""ICU MessageFormat: read in one pass, and written with no more quoting than it needs."""

import re
from typing import Literal, cast

from tabloc.inline import kinds
from tabloc.inline.kinds import BROKEN, MalformedError
from tabloc.inline.tags import TAG, balanced, tag_code
from tabloc.inline.tokens import escaped, scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Code, Run, Runs, joined

NUMBER_SIGN = Code("placeholder", "icu", "#")

_NAME = r"[^\s{}<>,'#%:;|\"=]++"
# Loose on purpose: a choice with a misspelt keyword or a lost comma must not pass as prose.
_starts_choice = lazy_pattern(
    rf"\{{(?<!\{{\{{)\s*+{_NAME}(?:\s*+,\s*+(?i:plural|select|selectordinal)\b"
    r"|[\s,]++(?!choice)\w++[\s,]++(?:offset:|(?:=[0-9]++|zero|one|other)\s*+\{))"
).search
_names_choice = lazy_pattern(r"\b(?:plural|select|selectordinal)\s*+,\s*+=?\w++\s*+\{").search
has_typed_argument = re.compile(
    rf"\{{(?<!\{{\{{)\s*+{_NAME}\s*+,\s*+(?:number|date|time|spellout|ordinal|duration)\s*+[,}}]"
).search

_special = lazy_pattern(r"['{}#<]").search
_argument = lazy_pattern(rf"\{{\s*+({_NAME})\s*+(?:,\s*+([A-Za-z]++)\s*+)?([,}}])").match
_style = lazy_pattern(r"(?:[^'{}]|'[^']*+'|\{[^{}]*+\})*+\}").match
_offset = lazy_pattern(r"\s*+offset\s*+:\s*+([0-9]{1,9})").match
_branch = lazy_pattern(r"\s*+(?:\}|(=?[^\s{},=]++)\s*+\{)").match
_quoted = lazy_pattern(r"'((?:[^']|'')*+)'?").match
_quoted_argument = lazy_pattern(r"'\{\w++\}'(?!')").match
_quoted_angle = lazy_pattern(r"'[<>][<>{}#]*+'|'<[^']*+(?<=>)'").match
_tag = lazy_pattern(TAG).match

_MAX_SIBLINGS = 50
"""Choices side by side in one sentence. Each is validated against all the others."""

_Kind = Literal["plural", "selectordinal", "select"]
_OWN_BRACES = kinds.BRACES | kinds.DOUBLE_BRACES | kinds.RUBY


def has_choice(text: str) -> bool:
    """A pattern that starts with a fixed character is searched for many times as quickly."""
    is_named = "plural" in text or "select" in text
    return bool(_starts_choice(text) or (is_named and _names_choice(text)))


class _IcuParser:
    def __init__(self, text: str, flags: int) -> None:
        self.text = text
        self.flags = flags
        self.position = 0

    def message(self, depth: int, parent: str, counted: bool) -> Runs:
        """Up to the closing brace. `counted` says that some choice around it is a plural."""
        runs: list[Run] = []
        literal: list[str] = []
        choices = 0
        while match := _special(self.text, self.position):
            literal.append(self.text[self.position : match.start()])
            self.position = match.start()
            if match[0] == "}":
                break
            run = self.argument(depth, counted) if match[0] == "{" else self.mark(parent, counted)
            choices += isinstance(run, Choice)
            if choices > _MAX_SIBLINGS:
                raise MalformedError
            if isinstance(run, str):
                literal.append(run)
            else:
                runs += [*self.words(literal), run]
                literal = []
        else:
            literal.append(self.text[self.position :])
        if bool(match) != bool(depth):
            raise MalformedError
        self.position += 1
        return balanced(runs + self.words(literal))

    def words(self, literal: list[str]) -> list[Run]:
        runs = scan("".join(literal), self.flags & ~_OWN_BRACES)
        # Real tags were taken as they came, so one that is found here was quoted.
        return [run.data if isinstance(run, Code) and run.type == "tag" else run for run in runs]

    def mark(self, parent: str, counted: bool) -> Run:
        text, start = self.text, self.position
        self.position += 1
        if text[start] == "#":
            return NUMBER_SIGN if counted else "#"
        if text[start] == "'":
            return "'" if self.flags & kinds.NO_QUOTING else self.quotation(start, parent)
        if self.flags & kinds.TAGS and (tag := _tag(text, start)):
            self.position = tag.end()
            return tag_code(tag[0])
        return "<"

    def quotation(self, start: int, parent: str) -> Run:
        following = self.text[start + 1 : start + 2]
        if following == "'":
            self.position += 1
            return "'"
        if match := _quoted_argument(self.text, start):
            self.position = match.end()
            return Code("placeholder", "icu", match[0])
        opens = (
            following in ("{", "}")
            or (following == "#" and parent in ("plural", "selectordinal"))
            or (self.flags & kinds.TAGS and _quoted_angle(self.text, start))
        )
        if opens and (match := _quoted(self.text, start)):
            self.position = match.end()
            return match[1].replace("''", "'")
        return "'"

    def argument(self, depth: int, counted: bool) -> Run:
        start = self.position
        head = _argument(self.text, start)
        if not head or depth >= kinds.MAX_DEPTH:
            raise MalformedError
        name, kind, end = head.groups()
        self.position = head.end()
        if kind in ("plural", "selectordinal", "select"):
            if end != ",":
                raise MalformedError
            return self.choice(cast(_Kind, kind), name, depth, counted or kind != "select")
        if end == ",":
            style = _style(self.text, self.position)
            if not kind or not style or has_choice(self.text[start : style.end()]):
                raise MalformedError
            self.position = style.end()
        label = f"{{{name}}}" if kind else ""
        return Code("placeholder", "icu", self.text[start : self.position], label)

    def choice(self, kind: _Kind, selector: str, depth: int, counted: bool) -> Choice:
        offset = 0
        if kind != "select" and (match := _offset(self.text, self.position)):
            offset, self.position = int(match[1]), match.end()
        variants: dict[str, Runs] = {}
        while (match := _branch(self.text, self.position)) and match[1] not in variants:
            self.position = match.end()
            if match[1]:
                variants[match[1]] = self.message(depth + 1, kind, counted)
            elif variants:
                return Choice(kind, selector, tuple(variants.items()), "icu", offset=offset)
            else:
                break
        raise MalformedError


def parse(text: str, flags: int) -> Runs:
    try:
        return _IcuParser(text, flags).message(0, "", False)
    except (MalformedError, RecursionError):
        if has_choice(text):
            return (Code("placeholder", BROKEN, text, "broken ICU"),)
    # Without a choice there are no keywords to protect, so the words can still be translated.
    runs: list[Run] = []
    for run in scan(text, flags | kinds.BRACES | kinds.DOUBLE_BRACES):
        if isinstance(run, str):
            parts = re.split(r"([{}])", run if flags & kinds.NO_QUOTING else run.replace("''", "'"))
            runs += [Code("placeholder", BROKEN, p) if p in ("{", "}") else p for p in parts]
        else:
            runs.append(run)
    return balanced(runs)


def _escaper(specials: str) -> re.Pattern[str]:
    return re.compile(rf"((?:{specials})(?:{specials}|')*+)|'++(?=[{{}}#<>|]|\Z)|''++")


_ESCAPERS = {
    (plural, tags): _escaper("[{}]" + "|#" * plural + "|<(?=[A-Za-z/0-9])" * tags)
    for plural in (False, True)
    for tags in (False, True)
}


def _quote(match: re.Match[str]) -> str:
    doubled = match[0].replace("'", "''")
    return f"'{doubled}'" if match[1] else doubled


def render(runs: Runs, flags: int, parent: str = "") -> str:
    escaper = _ESCAPERS[parent in ("plural", "selectordinal"), bool(flags & kinds.TAGS)]
    parts: list[str] = []
    # A URL or an entity may hold a "#", which ICU would take for the number.
    for run in joined(
        run.data if isinstance(run, Code) and run.type in ("url", "entity") else run
        for run in escaped(runs, flags)
    ):
        if isinstance(run, str):
            parts.append(run if flags & kinds.NO_QUOTING else escaper.sub(_quote, run))
        elif isinstance(run, Code):
            parts.append(run.data)
        else:
            branches = [f"offset:{run.offset}"] if run.offset else []
            for key, variant in run.variants:
                branches.append(f"{key} {{{render(variant, flags, run.kind)}}}")
            parts.append(f"{{{run.selector or 'count'}, {run.kind}, {' '.join(branches)}}}")
    text = "".join(parts)
    if not parent and runs and isinstance(runs[-1], str) and re.search(r"[^'{}]''\Z", text):
        return text if flags & kinds.NO_QUOTING else text[:-1]
    return text
