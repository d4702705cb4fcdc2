"""gettext, in which each message's flags say how it is formatted."""

from functools import lru_cache

from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.syntax import NO_TOKENS
from tabloc.inline.syntaxes.general import GeneralSyntax

_NUMBERING = (
    *("c", "objc", "php", "perl", "javascript", "java-printf", "awk", "tcl", "d", "elisp"),
    *("boost", "gcc-internal"),
)
_IN_ORDER = ("python", "lua", "go", "gfc-internal", "object-pascal")
_FLAGS = {
    **dict.fromkeys(_NUMBERING + _IN_ORDER, Tokens.PRINTF),
    **dict.fromkeys(("python-brace", "perl-brace", "csharp", "c++", "rust"), Tokens.BRACES),
    "sh": Tokens.BRACES | Tokens.SHELL,
    **dict.fromkeys(("qt", "qt-plural", "kde", "kde-kuit"), Tokens.QT),
    "java": Tokens.JAVA,
    "ruby": Tokens.RUBY | Tokens.PRINTF,
    "elixir": Tokens.RUBY,
    "icu-message": Tokens.ICU,
}


@lru_cache(maxsize=256)
def flagged_tokens(flags: tuple[str, ...], is_icu: bool) -> tuple[Tokens, bool]:
    """What a message may hold, and whether a flag names it."""
    named, denied = NO_TOKENS, Tokens.BRACES if is_icu else NO_TOKENS
    for flag in flags:
        language = flag.removesuffix("-format")
        if language.startswith("no-"):
            denied |= _FLAGS.get(language[3:], NO_TOKENS)
        else:
            named |= _FLAGS.get(language, NO_TOKENS)
    return (named | Tokens.TAGS, True) if named else (GENERAL & ~denied, False)


def flags_allow_numbering(flags: tuple[str, ...]) -> bool:
    languages = {flag.removesuffix("-format") for flag in flags}
    return not languages.isdisjoint(_NUMBERING) and languages.isdisjoint(_IN_ORDER)


class Gettext(GeneralSyntax):
    name = "gettext"
    label = "gettext"
    needs_every_argument = True
    tokens = GENERAL
    found_in = ("xliff",)
    sign = "x-gettext-plurals"


SYNTAX = Gettext()
