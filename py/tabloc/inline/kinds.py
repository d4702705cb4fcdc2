"""The kinds of token that a string may hold."""

from enum import Flag, auto


class Tokens(Flag):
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
    Tokens.PRINTF
    | Tokens.BRACES
    | Tokens.DOUBLE_BRACES
    | Tokens.RUBY
    | Tokens.ICU
    | Tokens.TAGS
    | Tokens.REFERENCES
)
"""What a key-value file of unknown origin may hold."""

# The same flags as integers, because arithmetic on a Flag costs more than parsing a short string.
PRINTF = Tokens.PRINTF.value
BRACES = Tokens.BRACES.value
DOUBLE_BRACES = Tokens.DOUBLE_BRACES.value
RUBY = Tokens.RUBY.value
ICU = Tokens.ICU.value
JAVA = Tokens.JAVA.value
TAGS = Tokens.TAGS.value
REFERENCES = Tokens.REFERENCES.value
DOLLAR = Tokens.DOLLAR.value
QT = Tokens.QT.value
SYMFONY = Tokens.SYMFONY.value
PIPES = Tokens.PIPES.value
NO_QUOTING = Tokens.NO_QUOTING.value
COLON = Tokens.COLON.value
UNDERSCORES = Tokens.UNDERSCORES.value
WIKI = Tokens.WIKI.value
SHELL = Tokens.SHELL.value
POLYGLOT = Tokens.POLYGLOT.value

BROKEN = "broken"
"""The type of a code that holds malformed syntax, kept as it was found."""

MAX_DEPTH = 200


class MalformedError(Exception):
    """Raised and caught inside the parsers."""
