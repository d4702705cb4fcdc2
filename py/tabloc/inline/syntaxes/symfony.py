"""Symfony's own messages: any name may be a parameter, and plurals stand between pipes."""

import re
from dataclasses import dataclass, replace
from types import MappingProxyType

from tabloc.inline import pipes
from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.strings import Grammar, detect, parse, render
from tabloc.inline.syntax import KEYED, Syntax
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import language
from tabloc.model.runs import Choice, Runs, joined

_ONE_AND_OTHERS = (
    "af bn bg ca da de el en eo es et eu fa fi fo fur fy gl gu ha he hu is it ku lb ml mn mr nah "
    "nb ne nl nn no oc om or pa pap ps pt so sq sv sw ta te tk ur zu"
)
_BY_CATEGORY = "am fr hi hy ln mg nso ti wa be bs hr ru sh sr uk cs sk lt mk pl ro ar sl"
_ORDERS = {
    **dict.fromkeys(_ONE_AND_OTHERS.split(), ("=1", "other")),
    **dict.fromkeys(("bh", "fil", "gun"), ("=0 or =1", "other")),
    "ga": ("=1", "=2", "other"),
    "lv": ("=0", "one", "other"),
    "cy": ("=1", "=2", "=8 or =11", "other"),
    "mt": ("one", "two or few", "many", "other"),
}
_LABEL = lazy_pattern(r"\A(\s*+)(\w++:\s*+)", re.ASCII)


@dataclass(frozen=True, slots=True)
class _SymfonyPlural:
    """A word and a colon at the start of a form are a label, which is not shown."""

    tokens: Tokens

    def parse(self, text: str) -> Runs:
        return _relabelled(parse(text, self.tokens), r"\1")

    def render(self, runs: Runs) -> str:
        return render(_relabelled(runs, r"\1form: \2"), self.tokens)


def _relabelled(runs: Runs, template: str) -> Runs:
    first = runs[0] if runs else None
    if isinstance(first, Choice) and first.syntax == pipes.PIPES:
        variants = tuple(
            (key, form if pipes.is_interval(key) else _relabelled(form, template))
            for key, form in first.variants
        )
        return (replace(first, variants=variants),)
    return joined((_LABEL.sub(template, first), *runs[1:])) if isinstance(first, str) else runs


class Symfony(Syntax):
    name = "symfony"
    label = "Symfony"
    ignores_unused_names = True
    tokens = GENERAL | Tokens.SYMFONY | Tokens.PIPES
    needs_every_form = True
    found_in: tuple[str, ...] = (KEYED, "xliff")
    manifests = MappingProxyType(
        {"composer.json": r'"symfony/(?:translation|symfony|framework-bundle)"\s*:'}
    )
    sign = r"%count%|\|[^\n|{]*+\{\{ \w+ \}\}"

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        tokens = detect(source, self.tokens)
        return _SymfonyPlural(tokens) if Tokens.PIPES in tokens else tokens

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """Its table is older than CLDR's, and gives a language that it lacks one form."""
        if locale == "pt-BR" or language(locale) in _BY_CATEGORY.split():
            return super().form_order(locale, source_count)
        return _ORDERS.get(language(locale), ("other",))


SYNTAX = Symfony()
