"""Masks a segment's codes as numeric ids for a provider, and checks and restores the reply."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from tabloc.inline import icu
from tabloc.inline.embedded import FILTER
from tabloc.inline.identity import identified, identities, is_unnumbered
from tabloc.inline.kinds import GENERAL
from tabloc.inline.numbering import numbered
from tabloc.inline.segments import Segment
from tabloc.inline.tags import balanced, partners
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, as_codes, spelled

Codes = tuple[Code] | tuple[Code, Code]
"""A placeholder, or an open with its close."""

ID = re.compile(r"<(/?)([0-9]{1,6})(/?)>")
_LOOSE_ID = lazy_pattern(r"(?:<|&lt;|＜) {0,3}(/?) {0,3}([0-9]{1,6}) {0,3}(/?) {0,3}(?:>|&gt;|＞)")
_BOLD = re.compile(r"(?<!\*)\*\*([^*\s][^*]*+)(?<!\s)\*\*(?!\*)")
_LITERAL = "literal"
_NO_CODES: Mapping[int, Codes] = MappingProxyType({})
_CONTROL = lazy_pattern(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_is_unusual = lazy_pattern(
    r"[%{}<$@\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
).search


@dataclass(slots=True)
class Masked:
    text: str
    """Codes are `<1/>` and `<2>…</2>`, numbered in order. Edge white space is trimmed."""
    codes: Mapping[int, Codes]
    optional: tuple[int, ...] = ()
    ordered: tuple[int, ...] = ()
    """Ids that must keep their order, because the program fills them in by position."""
    leading: str = ""
    trailing: str = ""
    numberable: tuple[int, ...] = ()
    """Ids that are filled in by position, and get numbers if a reply reorders them."""

    def restore(self, reply: str) -> Runs:
        """Puts back the codes and the edge white space. An unknown id stays as text."""
        text = self.leading + reply + self.trailing
        if not self.codes:
            return (text,) if text else ()
        runs: list[Run] = []
        position = 0
        ids = (int(match[2]) for match in ID.finditer(text) if self.numberable)
        is_reordered = tuple(n for n in ids if n in self.numberable) != self.numberable
        for match in ID.finditer(text):
            if codes := self.codes.get(int(match[2])):
                code = codes[-1 if match[1] else 0]
                if is_reordered and int(match[2]) in self.numberable:
                    code = numbered(code, self.numberable.index(int(match[2])) + 1)
                runs += text[position : match.start()], code.data if code.type == _LITERAL else code
                position = match.end()
        runs.append(text[position:])
        return balanced(runs)

    def express(self, runs: Runs) -> str:
        """A target of this segment under the same ids. A code that has none is spelled out."""
        runs = _with_literals(runs)
        pairs = partners(runs)
        parts = [spelled((run,)) for run in runs]
        return _with_ids(parts, pairs, self._match(runs, pairs).items()).strip()

    def _match(self, runs: Runs, pairs: dict[int, int]) -> dict[int, int]:
        """The id for each code of a target: one spelled the same, else one that means the same."""
        found: dict[int, int] = {}
        groups = _groups(runs, pairs)
        for key in (lambda codes: codes), _meaning:
            waiting: dict[object, list[int]] = {}
            used = set(found.values())
            for number, codes in reversed(list(self.codes.items())):
                if number not in used:
                    waiting.setdefault(key(codes), []).append(number)
            for index, codes in groups.items():
                if index not in found and (numbers := waiting.get(key(codes))):
                    found[index] = numbers.pop() if len(numbers) > 1 else numbers[0]
        return found


def _meaning(codes: Codes) -> object:
    # Tags are left out: a link that was localised must not turn back into the source's.
    return codes if codes[0].type == "tag" else identities(codes[0]) or codes


def _groups(runs: Runs, pairs: dict[int, int]) -> dict[int, Codes]:
    closes = set(pairs.values())
    groups: dict[int, Codes] = {}
    for index, run in enumerate(runs):
        if isinstance(run, Code) and index not in closes:
            close = runs[pairs[index]] if index in pairs else None
            groups[index] = (run, close) if isinstance(close, Code) else (run,)
    return groups


def _with_ids(parts: list[str], pairs: dict[int, int], ids: Iterable[tuple[int, int]]) -> str:
    """Each of `ids` is a code's place among the parts, and its number."""
    for index, number in ids:
        if index in pairs:
            parts[index], parts[pairs[index]] = f"<{number}>", f"</{number}>"
        else:
            parts[index] = f"<{number}/>"
    return "".join(parts)


def _with_literals(runs: Runs) -> Runs:
    """Text that looks like an id becomes a code, so that it cannot be taken for one."""
    return as_codes(runs, _literals)


def _literals(text: str) -> list[tuple[int, Code]]:
    return [(m.start(), Code("placeholder", _LITERAL, m[0])) for m in _LOOSE_ID.finditer(text)]


def _trimmed(text: str, codes: Mapping[int, Codes]) -> Masked:
    core = text.strip()
    if len(core) == len(text):
        return Masked(text, codes)
    start = len(text) - len(text.lstrip())
    return Masked(core, codes, leading=text[:start], trailing=text[start + len(core) :])


def mask(segment: Segment, like: Runs = (), *, may_number: bool = False) -> Masked:
    """`like` is an existing text for the editor: codes that only it has get optional ids too."""
    runs = segment.runs
    if len(runs) == 1 and isinstance(runs[0], str) and not like and not _LOOSE_ID.search(runs[0]):
        return _trimmed(runs[0], _NO_CODES)
    runs = _with_literals(runs)
    pairs = partners(runs)
    groups = _groups(runs, pairs)
    codes = dict(enumerate(groups.values(), 1))
    parts = [run if isinstance(run, str) else "" for run in runs]
    masked = _trimmed(_with_ids(parts, pairs, zip(groups, codes, strict=True)), codes)
    unnumbered = tuple(number for number, group in codes.items() if is_unnumbered(group[0]))
    # With one left out, C could not find those after it.
    if may_number and unnumbered[1:] and not segment.optional:
        masked.numberable, unnumbered = unnumbered, ()
    fixed = sorted({*unnumbered, *(n for n, group in codes.items() if group[0].type == FILTER)})
    masked.ordered = tuple(fixed) if fixed[1:] else ()
    own = len(codes)
    if like or segment.optional:
        like = _with_literals(like)
        known = {_meaning(group) for group in codes.values()}
        for group in (
            *((code,) for code in segment.optional),
            *_groups(like, partners(like)).values(),
        ):
            if _meaning(group) not in known:
                known.add(_meaning(group))
                codes[len(codes) + 1] = group
        masked.optional = tuple(
            number
            for number, group in codes.items()
            if number > own or group[0] in segment.optional
        )
    return masked


def tidy_reply(text: str, reply: str) -> str:
    """Undoes harmless slips: spaces or escapes in an id, `<1>` for `<1/>`, edge white space."""
    reply = reply.strip()
    if "**" in reply and "*" not in text:
        reply = _BOLD.sub(r"\1", reply)  # Only a code makes bold. These would show as asterisks.
    if "<" not in text:
        return reply
    alone = {number for _, number, slash in ID.findall(text) if slash}
    reply = _LOOSE_ID.sub(r"<\1\2\3>", reply)
    reply = re.sub(r"<([0-9]+)></\1>", lambda m: f"<{m[1]}/>" if m[1] in alone else m[0], reply)
    return ID.sub(lambda m: f"<{m[2]}/>" if m[2] in alone else m[0], reply)


def reply_problem(
    text: str, reply: str, optional: tuple[int, ...], ordered: tuple[int, ...]
) -> str | None:
    """Why a reply cannot be used, or None."""
    if not reply.strip():
        return "the reply is empty" if text else None
    if "<" not in text and not _is_unusual(reply):
        return None
    if set(_CONTROL.findall(reply)).difference(text):
        return "the reply holds control characters"
    words, source_words = ID.sub("\0", reply), ID.sub("\0", text)
    if not words.replace("\0", "").strip() and source_words.replace("\0", "").strip():
        return "the reply has no words"
    return _id_problem(text, reply, optional, ordered) or _literal_problem(source_words, words)


def _id_problem(
    text: str, reply: str, optional: tuple[int, ...], ordered: tuple[int, ...]
) -> str | None:
    expected = {match[0]: int(match[2]) for match in ID.finditer(text)}
    matches = list(ID.finditer(reply))
    found = Counter(match[0] for match in matches)
    for spelling, times in found.items():
        if spelling not in expected and spelling not in [f"<{number}/>" for number in optional]:
            return f"the reply invents {spelling}"
        if times > 1:
            return f"the reply repeats {spelling}"
    for spelling, number in expected.items():
        if spelling not in found and number not in optional:
            return f"the reply loses {spelling}"
    opened: list[str] = []
    for match in matches:
        if match[1]:
            if not opened or opened.pop() != match[2]:
                return f"{match[0]} is badly nested in the reply"
        elif not match[3]:
            opened.append(match[2])
    fixed = set(ordered)
    order = [int(match[2]) for match in matches if int(match[2]) in fixed and not match[1]]
    if order != sorted(order):
        return "the reply reorders placeholders that are filled in by position"
    return None


def _literal_problem(source_words: str, words: str) -> str | None:
    if not _is_unusual(words.replace("\0", "")):
        return None
    if icu.has_choice(words) and not icu.has_choice(source_words):
        return "the reply invents a plural or select"
    had, has = (
        dict(identified(balanced(scan(text, GENERAL.value)))) for text in (source_words, words)
    )
    for identity, code in has.items():
        if identity not in had:
            return f"the reply invents {code.data}"
    for brace in "{}":
        if brace in words and brace not in source_words:
            return f"the reply invents {brace}"
    return None
