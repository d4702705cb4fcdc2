"""go-i18n and Hugo, whose messages are Go templates."""

from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax


class GoI18n(Syntax):
    name = "go-i18n"
    label = "go-i18n, Hugo"
    indexes_in_brackets = True
    falls_back_to_other = True
    spaced_arguments = ("s", "d", "v")
    tokens = Tokens.DOUBLE_BRACES | Tokens.TAGS
    borrowed = Tokens.PRINTF | Tokens.BRACES
    unescapable = Tokens.DOUBLE_BRACES
    tries_base_language = False
    manifests = MappingProxyType(
        {
            "go.mod": r"/go-i18n\b",
            "theme.toml": r"(?m)^(?:min_version|licenselink)\b",
            "config.toml": r"(?mi)^baseURL\b",
            **dict.fromkeys(("hugo.toml", "hugo.yaml", "hugo.json"), ""),
        }
    )
    sign = r"\{\{-? ?\."


SYNTAX = GoI18n()
