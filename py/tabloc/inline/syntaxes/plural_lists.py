"""A program of no known framework whose lists are plurals, with the language's forms in order."""

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar, detect
from tabloc.inline.syntax import Syntax


class PluralLists(Syntax):
    name = "plural-lists"
    label = "General, with lists as plurals"
    found_in: tuple[str, ...] = ()
    needs_every_form = True
    lists_are_plurals = True

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        return detect(source, usual & ~Tokens.PIPES)


SYNTAX = PluralLists()
