"""Flutter's ARB: ICU in which `=1` is `one`, and an apostrophe quotes only if the app says so."""

import re
from typing import Self

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import NO_TOKENS, Syntax

# `use-escaping` shows in the messages.
_shows_escaping = re.compile(r"\w''\w|'[{}]'").search


class ArbSyntax(Syntax):
    name = "arb"
    label = "Flutter ARB"
    zero_is_exact = True
    ignores_unused_names = True
    exact_is_category = True
    found_in = ()

    def __init__(self, *, escapes: bool = False) -> None:
        self.tokens = Tokens.ICU | Tokens.TAGS | Tokens.PRINTF
        self.tokens |= NO_TOKENS if escapes else Tokens.NO_QUOTING

    def for_file(self, text: str) -> Self:
        return type(self)(escapes=bool(_shows_escaping(text)))


SYNTAX = ArbSyntax()
