"""i18next, and the libraries that share its `{{name}}`. One brace is only a brace."""

from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax


class I18next(Syntax):
    name = "i18next"
    label = "i18next"
    tokens = Tokens.DOUBLE_BRACES | Tokens.TAGS | Tokens.REFERENCES
    borrowed = Syntax.borrowed | Tokens.UNDERSCORES
    unescapable = Tokens.DOUBLE_BRACES
    manifests = MappingProxyType({"package.json": r'"(?:[\w-]+-)?i18next"\s*:'})
    sign = r"\$t\(|\{\{-? ?\w"


SYNTAX = I18next()
