"""Android's `String.format`, and the braces of the libraries that apps add to it."""

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax


class AndroidSyntax(Syntax):
    name = "android"
    label = "Android"
    tokens = Tokens.PRINTF | Tokens.TAGS | Tokens.BRACES | Tokens.DOUBLE_BRACES | Tokens.ICU
    numbers_arguments = True
    skips_arguments = True
    spaced_arguments = ("d",)  # Java throws on "% s".
    falls_back_to_other = True
    found_in = ()


SYNTAX = AndroidSyntax()
