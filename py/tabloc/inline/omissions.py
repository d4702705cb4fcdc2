"""Values and tags that a person has left out without harm, as in "Rate the app" for `Rate {app}`.

One that was deleted or mistyped leaves a trace, or a text that is otherwise the source's.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tabloc.inline.evidence import Supplied
from tabloc.inline.identity import (
    ARGUMENT,
    all_identified,
    identities,
    is_unnumbered,
    selector_identity,
)
from tabloc.inline.plurals import flattened
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.inline.tags import tag_name
from tabloc.inline.validate import Problem
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.locales import language
from tabloc.model.runs import MARKUP, Choice, Code, Runs, codes_in, plain_text, spelled, walk

_FIGURES = """
 n num number count total sum amount value price cost balance percent percentage progress size
 width height length limit max maximum min minimum quantity index position page pages step current
 code pin version date time duration second seconds minute minutes hour hours day days week weeks
 month months year years start end from to url link password token
"""
_NEEDED = frozenset(_FIGURES.split())
"""Words in the name of a figure or an address, which no wording can stand in for."""
_is_plainly_named = lazy_pattern(r"[%$:]?\{*-? ?\$?([A-Za-z][A-Za-z_]+\d?) ?\}*[%$]?").fullmatch
_announces = lazy_pattern(r"(?::|\b(?:be|is|are))\s*$").search
_is_unit = lazy_pattern(r" ?%|\w| (?![hw]as )\w{2,}s\b").match
_words = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+").findall
_TRACES = (
    r"[{}%$｛｝％٪]|(?<!\w):\s?[^\W\d]",
    r"(?m)^[\s.,:、，'’-]|[\s:：]$|  |\s[.,)؟،]|[-:(][.,)]|(?<!\w)-\w|\w-\s",
    r"""["'«„“”‘「(（]\s*["'»“”’」)）]""",
)
"""What a mistyped placeholder prints, and the gap that a deleted one leaves in a sentence."""
_SENTENCE_BREAK = lazy_pattern(r"[.!?؟।։۔]\s+\S|[。！？]\s*\S|\S\s*\n\s*\S")
_IDEOGRAPH = lazy_pattern(r"[\u3400-\u9fff]")
_SYLLABLE = lazy_pattern(r"[\u1200-\u137f\u3040-\u30ff\uac00-\ud7af]")
_BRACKETS = r"\s\([^()]*{}[^()]*\)", r"[(（\[]"
_QUOTES = r"\w [\"'“‘]{}[\"'”’]", r"[\"«»„“”「」『』‘‚]|\B'|'\B"
_COLON = r"\w: {}\.?$", r"[:：]"
"""How a source sets a value aside, and the marks that a translation would do it with."""
_LONG = 45
"""The length from which a text is sure to be more than half as long in any language."""
_INTRODUCTION = lazy_pattern(
    r"(?i)\b(?:available|supported|allowed|following) (?:placeholders|variables)\s*:"
)
_is_replaced = lazy_pattern(r"\W? (?:will be|is|gets) (?:replaced|substituted) (?:with|by)\b").match


class Omissions:
    """`source` and `target` are without decoration."""

    def __init__(
        self, block: Block, source: Runs, target: Runs, locale: str, supplied: Supplied
    ) -> None:
        self.block, self.source, self.target = block, source, target
        self.locale, self.supplied = locale, supplied
        self.rules = syntax_named(block.syntax.name)

    def are_clean(self, left: Sequence[Problem]) -> bool:
        """Whether nothing stands in their place."""
        return all(problem.lost or problem.kind == "plural" for problem in left)

    def is_done_without(self, problem: Problem) -> bool:
        if not (code := problem.lost):
            return False
        if code.label.startswith("{{") and code in walk(self.target):
            return True  # Angular's value, which the source only shows more often.
        return code in _only_named(self.source) or (
            self._is_left_out(code, self.target, self.locale)
            and (
                _says_less(self.source, self.target)
                or _is_count_of_singular(code, self.block)
                or _is_dropped_aside(code, self.source, self.target)
                or (self.rules.ignores_unused_names and _names_a_thing(code, self.source))
            )
        )

    def is_outdated(self, problem: Problem) -> bool:
        """Two people seldom lose the same value, and leave no trace of it."""
        code = problem.lost
        if not (code and self._is_left_out(code, self.target, self.locale)):
            return False
        others = self.supplied.in_other_languages(self.block, self.locale)
        # Deleting it from a short label leaves no trace, so there it takes one more.
        needed = 1 if _word_count(self.source) >= 4 else 2
        return sum(self._is_left_out(code, runs, locale) for locale, runs in others) >= needed

    def _is_left_out(self, code: Code, target: Runs, locale: str) -> bool:
        """Wholly, with no trace, and so that the program still finds the other values."""
        shown = codes_in(target)
        if code.type == "tag":
            return not re.search(rf"[</]\s*{re.escape(tag_name(code.data))}\b", spelled(target))
        if self.rules.needs_every_argument or code.type == MARKUP:
            return False
        if code.type == "printf" and not (self.rules.skips_arguments or self.rules.name == GENERAL):
            return False
        if is_unnumbered(code) and any(map(is_unnumbered, shown)):
            return False
        own, theirs = all_identified(self.block.source), all_identified(target)
        if any(own.get(identity) == code for identity in theirs):
            return False
        if any(identity[0] == ARGUMENT and identity not in own for identity in theirs):
            return False
        named = _is_plainly_named(code.data)
        name = (rf"(?i)\b{named[1]}\b",) if named else ()
        has_trace = leaves_trace(self.source, target, locale)
        return not (has_trace or _shows_more(name, self.source, target))


def leaves_trace(source: Runs, target: Runs, locale: str) -> bool:
    spaced = () if language(locale) in ("br", "fr") else (r"\s[?!]",)
    return _shows_more((*_TRACES, *spaced), source, target)


def _length(text: str) -> float:
    """In letters of an alphabet."""
    return len(text) + 3 * len(_IDEOGRAPH.findall(text)) + 1.5 * len(_SYLLABLE.findall(text))


def _says_less(source: Runs, target: Runs) -> bool:
    """A sentence or half of the words went with the value, so no sentence is left wanting it."""
    ours, theirs = (plain_text(flattened(runs)).strip() for runs in (source, target))
    has_fewer = len(_SENTENCE_BREAK.findall(theirs)) < len(_SENTENCE_BREAK.findall(ours))
    share = 0.8 if has_fewer else 0.55 if _length(ours) >= _LONG else 0
    return _length(theirs) < share * _length(ours)


def _is_dropped_aside(code: Code, source: Runs, target: Runs) -> bool:
    """It went with its brackets, quotes or colon, and left words that can stand alone."""
    ours, theirs = (spelled(flattened(runs)) for runs in (source, target))
    is_sentence = _word_count(source) >= 3
    return any(
        re.search(frame.format(re.escape(code.data)), ours)
        and _count(marks, theirs) < _count(marks, ours)
        for frame, marks in (_BRACKETS, _QUOTES, _COLON)[: 3 if is_sentence else 1]
    )


def _word_count(runs: Runs) -> int:
    return _count(r"\w+", plain_text(flattened(runs)))


def _count(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text))


def _is_count_of_singular(code: Code, block: Block) -> bool:
    """In a plural of the app's own making, whose forms are texts with keys such as `days.0`."""
    is_count = re.fullmatch(r"%d|\W*(?:n|count)\W*", code.data)
    return bool(is_count and re.search(r"(?:[._-]0|[._-]one|One|[Ss]ingular)$", block.name))


def _names_a_thing(code: Code, source: Runs) -> bool:
    """Words can stand in for that, but not for a figure or an address."""
    counts = {selector_identity(run) for run in walk(source) if isinstance(run, Choice)}
    named = _is_plainly_named(code.data)
    return bool(
        named
        and code.type != "printf"
        and counts.isdisjoint(identities(code))
        and _NEEDED.isdisjoint(word.lower() for word in _words(named[1]))
        and not _is_the_point(code, source)
    )


def _shows_more(patterns: Iterable[str], source: Runs, target: Runs) -> bool:
    ours, theirs = map(_shape, (source, target))
    return any(_count(p, theirs) > _count(p, ours) for p in patterns)


def _shape(runs: Runs) -> str:
    """Each form on a line, with `_` for each value."""
    return "".join(
        "\n".join(_shape(form) for _, form in run.variants)
        if isinstance(run, Choice)
        else run
        if isinstance(run, str)
        else "_" * (run.role == "placeholder")
        for run in runs
    )


def _is_the_point(code: Code, source: Runs) -> bool:
    """Whatever its name: `Failed: {why}` announces it, and `{left} files` or `{used}%` counts."""
    return any(
        (after == code and isinstance(before, str) and _announces(before))
        or (before == code and isinstance(after, str) and _is_unit(after))
        for before, after in pairwise(walk(source))
    )


def _only_named(source: Runs) -> list[Code]:
    """The placeholders that an English help text explains, and so is not given.

    Quotes and code spans are no sign of that: a program fills in what stands in them all the same.
    """
    explained: list[Code] = []
    is_help = False
    words = ((index, run) for index, run in enumerate(source) if isinstance(run, str))
    introduced = next((index for index, run in words if _INTRODUCTION.search(run)), len(source))
    for index, run in enumerate(source[:-1]):
        after = source[index + 1]
        if not (isinstance(run, Code) and isinstance(after, str)):
            continue
        name = next(iter(all_identified((run,))), "")
        if not _is_plainly_named(run.data):
            continue
        if index > introduced and re.match(r"\s*[-–—:=(]", after):
            is_help = True
            explained.append(run)
        elif re.search(rf"(?i)\b(?:with|by) [^.,;]*\b{name[1:]}\b", after) and (
            _is_replaced(after) or (explained and re.match(r"\W? (?:with|by) ", after))
        ):
            # "{file} will be replaced with the new file" is no help text, so it takes two.
            is_help = bool(explained)
            explained.append(run)
    return explained if is_help else []
