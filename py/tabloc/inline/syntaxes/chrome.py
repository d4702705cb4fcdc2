"""A browser extension's `messages.json`, in which a dollar sign is always doubled."""

from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.strings import Grammar, detect, is_icu
from tabloc.inline.syntax import Syntax


class Chrome(Syntax):
    name = "chrome"
    label = "Browser extension"
    tokens = Tokens.DOLLAR | Tokens.TAGS
    borrowed = Tokens.PRINTF | Tokens.BRACES | Tokens.DOUBLE_BRACES
    sign = r"\$[A-Za-z_]\w*+\$"

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        if is_icu(source):
            return detect(source, GENERAL | Tokens.DOLLAR)
        return self.tokens | self.borrowed_by(source)


SYNTAX = Chrome()
