"""Laravel: `:name` in three letter cases, and Symfony's plurals with no escape for a pipe."""

import re
from dataclasses import dataclass
from types import MappingProxyType

from tabloc.inline import pipes
from tabloc.inline.kinds import Tokens
from tabloc.inline.strings import Grammar
from tabloc.inline.syntax import KEYED
from tabloc.inline.syntaxes.symfony import Symfony
from tabloc.inline.tags import balanced
from tabloc.inline.tokens import escaped, scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import language
from tabloc.model.runs import Code, Runs, as_codes, spelled

_NAME = lazy_pattern(r"(?<![\w:/@)}\]]):([A-Za-z](?:\w*[A-Za-z0-9])?)(?!\w)", re.ASCII)


@dataclass(frozen=True, slots=True)
class _LaravelGrammar:
    names: tuple[str, ...]
    """The longest first. Laravel replaces a name even where more letters follow it."""
    flags: int
    is_plural: bool

    def parse(self, text: str) -> Runs:
        if self.is_plural and "|" in text:
            return pipes.choice_of(text.split("|"), self._form)
        return self._form(text)

    def _form(self, text: str) -> Runs:
        runs = tuple(scan(text, self.flags))
        cases = (case for n in self.names for case in (n, n[0].upper() + n[1:], n.upper()))
        names = re.compile(f":(?:{'|'.join(cases)})")

        def codes(words: str) -> list[tuple[int, Code]]:
            return [(m.start(), Code("placeholder", "colon", m[0])) for m in names.finditer(words)]

        return balanced(as_codes(runs, codes))

    def render(self, runs: Runs) -> str:
        return pipes.spell(runs, lambda form: spelled(escaped(form, self.flags)))


class Laravel(Symfony):
    name = "laravel"
    label = "Laravel"
    ignores_unused_names = True
    tokens = Tokens.TAGS
    borrowed = Tokens.PRINTF | Tokens.BRACES | Tokens.DOUBLE_BRACES
    form_separator = "|"
    found_in = (KEYED,)
    tries_base_language = False
    manifests = MappingProxyType(
        {
            "composer.json": r'"(?:laravel/(?:lumen-)?framework|illuminate/(?:support|contracts))"',
            "package.json": r'"laravel-vue-i18n"\s*:',
        }
    )
    sign = r":(?<![\w:/@]:)[a-z][a-z_]++(?![\w:])"

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        names = {name[0].lower() + name[1:] for name in _NAME.findall(source)}
        names |= {name.lower() for name in names}
        is_plural = "|" in source and pipes.is_plural(source)
        # Every validation message is given its attribute, and every plural its count.
        names |= {"attribute", *["count"] * is_plural}
        flags = self.tokens | self.borrowed_by(pipes.without_intervals(source))
        return _LaravelGrammar(tuple(sorted(names, key=len, reverse=True)), flags.value, is_plural)

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """Its copy of Symfony's table is older still."""
        if language(locale) in ("oc", "sh"):
            return ("other",)
        return super().form_order(language(locale), source_count)


SYNTAX = Laravel()
