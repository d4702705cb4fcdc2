"""The syntaxes that a string may be written in, and the types of code that they give."""

from enum import Flag, auto


class Syntax(Flag):
    PRINTF = auto()
    """C, Python's `%(name)s`, Java, Apple's `%@`, and strftime."""
    BRACES = auto()
    """`{name}`, `{0:N2}`, `{}`, `${name}`. A text that holds an ICU choice is read as ICU."""
    DOUBLE_BRACES = auto()
    RUBY = auto()
    ICU = auto()
    JAVA = auto()
    """`java.text.MessageFormat`, with its quoting and `choice`."""
    TAGS = auto()
    """HTML-like tags and entities."""
    REFERENCES = auto()
    """`$t(key)` and `@:key`."""
    DOLLAR = auto()
    """Chrome's `$NAME$` and `$1`."""
    QT = auto()
    SYMFONY = auto()
    PIPES = auto()
    """`a|b` plurals, with intervals."""
    NO_QUOTING = auto()
    """With ICU: an apostrophe is only an apostrophe, as in Flutter by default."""
    COLON = auto()
    """Laravel's `:name`."""
    UNDERSCORES = auto()
    """`__name__`, as in Node-RED and the first i18next."""
    WIKI = auto()
    """MediaWiki's `$1`, beside which a dollar sign needs no escape."""
    SHELL = auto()
    """`$name`."""
    POLYGLOT = auto()
    """With PIPES: the forms are parted by `||||`, and one pipe is text."""


GENERAL = (
    Syntax.PRINTF
    | Syntax.BRACES
    | Syntax.DOUBLE_BRACES
    | Syntax.RUBY
    | Syntax.ICU
    | Syntax.TAGS
    | Syntax.REFERENCES
)
"""What a key-value file of unknown origin may hold."""

# The same flags as integers, because arithmetic on a Flag costs more than parsing a short string.
PRINTF = Syntax.PRINTF.value
BRACES = Syntax.BRACES.value
DOUBLE_BRACES = Syntax.DOUBLE_BRACES.value
RUBY = Syntax.RUBY.value
ICU = Syntax.ICU.value
JAVA = Syntax.JAVA.value
TAGS = Syntax.TAGS.value
REFERENCES = Syntax.REFERENCES.value
DOLLAR = Syntax.DOLLAR.value
QT = Syntax.QT.value
SYMFONY = Syntax.SYMFONY.value
PIPES = Syntax.PIPES.value
NO_QUOTING = Syntax.NO_QUOTING.value
COLON = Syntax.COLON.value
UNDERSCORES = Syntax.UNDERSCORES.value
WIKI = Syntax.WIKI.value
SHELL = Syntax.SHELL.value
POLYGLOT = Syntax.POLYGLOT.value

BROKEN = "broken"
"""The type of a code that holds malformed syntax, kept as it was found."""

MAX_DEPTH = 200


class MalformedError(Exception):
    """Raised and caught inside the parsers."""
