"""Symfony's own messages: any name may be a parameter, and plurals stand between pipes."""

from types import MappingProxyType

from tabloc.inline.kinds import GENERAL, Tokens
from tabloc.inline.syntax import KEYED, Syntax
from tabloc.model.locales import language

_ONE_AND_OTHERS = (
    "af bn bg ca da de el en eo es et eu fa fi fo fur fy gl gu ha he hu is it ku lb ml mn mr nah "
    "nb ne nl nn no oc om or pa pap ps pt so sq sv sw ta te tk ur zu"
)
_BY_CATEGORY = "am bh fil fr gun hi hy ln mg nso ti wa be bs hr ru sh sr uk cs sk lt mk pl ro ar sl"
_ORDERS = {
    **dict.fromkeys(_ONE_AND_OTHERS.split(), ("=1", "other")),
    "ga": ("=1", "=2", "other"),
    "lv": ("=0", "one", "other"),
    "cy": ("=1", "=2", "=8", "other"),
    "mt": ("one", "few", "many", "other"),
}


class Symfony(Syntax):
    name = "symfony"
    label = "Symfony"
    tokens = GENERAL | Tokens.SYMFONY | Tokens.PIPES
    needs_every_form = True
    found_in: tuple[str, ...] = (KEYED, "xliff")
    manifests = MappingProxyType({"composer.json": r'"symfony/(?:translation|symfony)"\s*:'})
    sign = r"%count%|\|[^\n|{]*+\{\{ \w+ \}\}"

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """Its table is older than CLDR's, and gives a language that it lacks one form."""
        if locale == "pt-BR" or language(locale) in _BY_CATEGORY.split():
            return super().form_order(locale, source_count)
        return _ORDERS.get(language(locale), ("other",))


SYNTAX = Symfony()
