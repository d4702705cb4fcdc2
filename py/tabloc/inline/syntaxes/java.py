"""Java's `MessageFormat`, which reads a message only if it has arguments."""

from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.syntax import Syntax


class Java(Syntax):
    name = "java"
    label = "Java MessageFormat"
    tokens = GENERAL | Tokens.JAVA
    numbers_arguments = True
    skips_arguments = True
    found_in = ()


SYNTAX = Java()
