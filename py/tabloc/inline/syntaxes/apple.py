"""Apple's format strings, such as `%@` and `%lld`."""

from tabloc.inline.kinds import GENERAL
from tabloc.inline.syntax import Syntax


class Apple(Syntax):
    name = "apple"
    label = "Apple"
    falls_back_to_other = True
    tokens = GENERAL
    numbers_arguments = True
    spaced_arguments = ("s", "d", "i", "ld", "lld")
    needs_other = True
    found_in = ("xliff",)
    sign = r"%(?:[0-9]\$)?(?:@|lld|#@)|com\.apple\.dt\.xcode"


SYNTAX = Apple()
