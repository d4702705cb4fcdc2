"""A string as a program holds it, to runs and back."""

import re
from functools import cache
from typing import Protocol, TypeAlias

from tabloc.inline import icu, java, pipes
from tabloc.inline.kinds import (
    BRACES,
    COLON,
    DOLLAR,
    DOUBLE_BRACES,
    GENERAL,
    ICU,
    JAVA,
    PIPES,
    POLYGLOT,
    PRINTF,
    QT,
    RUBY,
    UNDERSCORES,
    Tokens,
)
from tabloc.inline.tags import balanced, is_bracketed_word
from tabloc.inline.tokens import (
    COLON_CODE,
    DOLLAR_CODE,
    QT_CODE,
    UNDERSCORES_CODE,
    UNSIGNALLED,
    escaped,
    scan,
)
from tabloc.model.runs import Choice, Runs, spelled

__all__ = ["GENERAL", "Grammar", "Tokens", "balanced", "detect", "is_icu", "parse", "render"]

_has_sign = re.compile(r"[%{}<&$@|'\]]").search
_may_need_escapes = re.compile(r"[{}<$|']").search
_has_qt = re.compile(QT_CODE).search
# A translation may have it straight after a Chinese word, but a source that does is not Laravel's.
_has_colon = re.compile(rf"(?<!\w){COLON_CODE}").search
_has_underscores = re.compile(UNDERSCORES_CODE).search
_has_dollar = re.compile(rf"{DOLLAR_CODE}|\$\$").search


class OwnGrammar(Protocol):
    """For a syntax that no choice of tokens describes."""

    def parse(self, text: str) -> Runs: ...

    def render(self, runs: Runs) -> str: ...


Grammar: TypeAlias = Tokens | OwnGrammar
"""How one source and its translations are read and written. A file's `Syntax` gives it."""


@cache
def _tokens(flags: int) -> Tokens:
    return Tokens(flags)


def is_icu(text: str) -> bool:
    """Whether it can only be ICU. One such string says that its whole file is."""
    return "{" in text and bool(icu.has_choice(text) or icu.has_typed_argument(text))


def detect(text: str, allowed: Tokens = GENERAL) -> Tokens:
    """The part of `allowed` to read this source, and its translations, with.

    `{name}` alone counts as BRACES where that is allowed, and as ICU where it is not.
    """
    flags = allowed._value_
    if flags & PIPES and pipes.FOUR in text:
        flags |= POLYGLOT
    elif flags & PIPES and not ("|" in text and pipes.is_plural(text) and not is_icu(text)):
        flags &= ~PIPES
    if flags & COLON and not (":" in text and _has_colon(text)):
        flags &= ~COLON
    if flags & UNDERSCORES and not ("__" in text and _has_underscores(text)):
        flags &= ~UNDERSCORES
    if flags & QT and not _has_qt(text):
        flags &= ~QT
    if flags & DOLLAR and not _has_dollar(text):
        flags &= ~DOLLAR
    if "{" not in text:
        return _tokens(flags & ~(JAVA | ICU if flags & (BRACES | PIPES) else JAVA))
    if "%{" not in text and "%<" not in text:
        # Turkish puts the percent sign first, and its "%{n}" is not Ruby.
        flags &= ~RUBY
    if flags & JAVA and not flags & PIPES and _is_java(text, flags):
        return _tokens(flags & ~(ICU | BRACES | DOUBLE_BRACES | RUBY | PRINTF))
    if flags & ICU and is_icu(text):
        return _tokens(flags & ~(JAVA | BRACES | DOUBLE_BRACES | RUBY))
    return _tokens(flags & ~(JAVA | ICU if flags & (BRACES | PIPES) else JAVA))


def _is_java(text: str, flags: int) -> bool:
    if java.has_choice(text):
        return True
    if not java.has_argument(text) or "{{" in text or icu.has_choice(text):
        return False
    # "Can't open {0}" shows that the program does not use MessageFormat's quoting.
    return not (flags & BRACES and java.has_lone_apostrophe(text))


def parse(text: str, grammar: Grammar) -> Runs:
    """Never raises: malformed syntax is kept as a code."""
    if not isinstance(grammar, Tokens):
        return grammar.parse(text)
    flags = grammar._value_
    if not (_has_sign(text) or "://" in text or "www." in text or flags & UNSIGNALLED):
        return (text,) if text else ()
    if flags & PIPES and "|" in text:
        return pipes.parse(text, flags)
    if flags & JAVA and not (flags & (ICU | BRACES) and not _is_java(text, flags)):
        return java.parse(text, flags)
    if flags & BRACES:
        if "{" in text and icu.has_choice(text):
            return icu.parse(text, flags)
    elif flags & ICU:
        return icu.parse(text, flags)
    if text[0] == "<" and is_bracketed_word(text):
        return (text,)
    runs = scan(text, flags)
    is_untidy = "<" in text or "%" in text or "$" in text or "]" in text
    return balanced(runs) if is_untidy else tuple(runs)


def render(runs: Runs, grammar: Grammar) -> str:
    """The inverse of `parse`: text is escaped as the syntax needs, and codes are as they were."""
    if not isinstance(grammar, Tokens):
        return grammar.render(runs)
    if len(runs) == 1 and isinstance(runs[0], str) and not _may_need_escapes(runs[0]):
        return runs[0]
    flags = grammar._value_
    for run in runs:
        if isinstance(run, Choice):
            if run.syntax == "pipes":
                return pipes.render(runs, flags)
            return java.render(runs) if run.syntax == "java" else icu.render(runs, flags)
    if flags & PIPES:
        return pipes.render(runs, flags)
    if flags & JAVA and not (
        flags & (ICU | BRACES) and not any(getattr(run, "type", "") == "java" for run in runs)
    ):
        return java.render(runs)
    if flags & ICU and not flags & BRACES:
        return icu.render(runs, flags)
    return spelled(escaped(runs, flags))
