"""ICU MessageFormat, as FormatJS, next-intl, Lingui and Symfony's `+intl-icu` read it."""

import re
from types import MappingProxyType

from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.strings import Grammar, detect, is_icu
from tabloc.inline.syntax import Syntax

_has_other_braces = re.compile(r"[{%$]\{").search


class IcuSyntax(Syntax):
    name = "icu"
    label = "ICU, FormatJS"
    ignores_unused_names = True
    tokens = Tokens.BRACES | Tokens.TAGS
    borrowed = Tokens.PRINTF | Tokens.RUBY
    tries_base_language = False
    maps_tags = True
    manifests = MappingProxyType(
        {
            "package.json": r'"(?:react-intl|next-intl|use-intl|intl-messageformat|@formatjs/intl'
            r"|@lingui/core|svelte-i18n|ember-intl|i18next-icu|@messageformat/core"
            r'|@umijs/max|@umijs/plugin-locale)"\s*:'
        }
    )
    sign = r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal|number|date|time)\s*+[,}](?!\})"

    def signs_in(self, text: str) -> int:
        return sum(text[m.start() - 1] != "{" for m in re.finditer(self.sign, text))

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        if _has_other_braces(source) and not is_icu(source):
            return detect(source, GENERAL)  # The app reads this one in some other way.
        return Tokens.ICU | Tokens.TAGS | self.borrowed_by(source)


SYNTAX = IcuSyntax()
