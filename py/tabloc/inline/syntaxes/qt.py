"""Qt's `%1` and `%n`. Apps in Python and C also format the result."""

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import NO_TOKENS, Syntax


class QtSyntax(Syntax):
    name = "qt"
    label = "Qt"
    needs_every_argument = True
    tokens = Tokens.QT | Tokens.TAGS | Tokens.PRINTF | Tokens.BRACES
    borrowed = NO_TOKENS
    found_in = ()


SYNTAX = QtSyntax()
