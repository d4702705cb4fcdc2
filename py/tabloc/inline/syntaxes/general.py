"""A file of no known framework, in which whatever looks like a placeholder is kept as one."""

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar, detect
from tabloc.inline.syntax import Syntax


class GeneralSyntax(Syntax):
    name = "general"
    label = "General"
    indexes_in_brackets = True
    found_in: tuple[str, ...] = ()

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        return detect(source, usual)

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """Only for editing, where it is in doubt: no machine is asked until the user chooses."""
        if self.has_zero_first(source_count):
            return ("=0", "=1", "other")
        return super().form_order(locale, source_count)

    def has_zero_first(self, count: int) -> bool:
        return count == 3


SYNTAX = GeneralSyntax()
