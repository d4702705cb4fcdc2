"""easy_localization for Flutter: `{}` in order, `{name}`, and links such as `@.lower:key`."""

from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax


class EasyLocalization(Syntax):
    name = "easy_localization"
    label = "easy_localization"
    ignores_unused_names = True
    tokens = Tokens.BRACES | Tokens.REFERENCES | Tokens.TAGS
    unescapable = Tokens.BRACES
    falls_back_to_other = True
    picks_by_number = True
    manifests = MappingProxyType({"pubspec.yaml": r"(?m)^\s+easy_localization\s*:"})


SYNTAX = EasyLocalization()
