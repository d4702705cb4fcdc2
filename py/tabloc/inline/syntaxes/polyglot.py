"""Polyglot, as in react-admin: `%{name}`, and plurals between `||||`."""

import re
from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar
from tabloc.inline.syntax import NO_TOKENS, Syntax
from tabloc.model.locales import language

_BY_CATEGORY = ("ar", "hr", "fr", "ru", "lt", "cs", "sk", "pl", "is", "mk", "ro", "uk")
_REGIONS_BY_CATEGORY = ("bs-Cyrl-BA", "bs-Latn-BA", "sl-SL", "sr-RS")
_ONE_FORM = ("id", "ja", "ko", "lo", "ms", "th", "zh")


class Polyglot(Syntax):
    name = "polyglot"
    label = "Polyglot"
    ignores_unused_names = True
    tokens = Tokens.RUBY | Tokens.TAGS
    unescapable = Tokens.RUBY
    form_separator = "||||"
    needs_every_form = True
    tries_base_language = False
    manifests = MappingProxyType(
        {"package.json": r'"(?:node-polyglot|ra-i18n-polyglot|react-admin|react-polyglot)"\s*:'}
    )
    sign = r"\|\|\|\||%\{smart_count\}"

    def signs_in(self, text: str) -> int:
        """One outweighs any number of the placeholders that it shares with Rails."""
        return super().signs_in(text) and len(re.findall(r"%\{", text)) + 1

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        forms = Tokens.PIPES | Tokens.POLYGLOT if self.form_separator in source else NO_TOKENS
        return self.tokens | self.borrowed_by(source) | forms

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """A language that it has no rule for gets English's."""
        if language(locale) in _BY_CATEGORY or locale in _REGIONS_BY_CATEGORY:
            return super().form_order(locale, source_count)
        if language(locale) == "tl":
            return ("=0 or =1", "other")
        return ("other",) if language(locale) in _ONE_FORM else ("=1", "other")


SYNTAX = Polyglot()
