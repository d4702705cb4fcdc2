"""Java programs that fill in `{0}` themselves, so that an apostrophe is never doubled."""

from tabloc.inline import java
from tabloc.inline.kinds import GENERAL
from tabloc.inline.syntax import Syntax


class PlainJava(Syntax):
    name = "java-plain"
    label = "Java, without MessageFormat"
    tokens = GENERAL
    numbers_arguments = True
    found_in = ("properties",)

    def signs_in(self, text: str) -> int:
        """One lone apostrophe may be a slip."""
        if "''" in text or java.has_choice(text):
            return 0
        messages = filter(java.has_argument, text.split("\n"))
        return max(0, sum(map(java.has_lone_apostrophe, messages)) - 1)


SYNTAX = PlainJava()
