"""vue-i18n up to version 8, which has no escapes, and splits at pipes only for `$tc`."""

from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar
from tabloc.inline.syntax import Syntax
from tabloc.inline.syntaxes.vue_i18n import VueI18n


class VueI18n8(VueI18n):
    name = "vue-i18n-8"
    label = "vue-i18n 8"
    tokens = Tokens.BRACES | Tokens.TAGS | Tokens.REFERENCES | Tokens.PIPES
    borrowed = VueI18n.borrowed | Tokens.DOUBLE_BRACES
    unescapable = Tokens.BRACES
    form_separator = "|"
    manifests = MappingProxyType(
        {
            "package.json": r'"vue-i18n"\s*:\s*"[~^]?[5-8]\.|"nuxt-i18n"'
            r'|"@nuxtjs/i18n"\s*:\s*"[~^]?7\.'
        }
    )
    sign = Syntax.sign

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        return Syntax.grammar(self, source, usual)


SYNTAX = VueI18n8()
