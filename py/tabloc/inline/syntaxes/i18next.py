"""i18next, and the libraries that share its `{{name}}`. One brace is only a brace."""

from functools import cache
from types import MappingProxyType

from tabloc.inline.kinds import Tokens
from tabloc.inline.plurals import categories, category
from tabloc.inline.syntax import Syntax
from tabloc.model.locales import language

# Up to version 3, i18next numbers a language's forms. Where they are not the integer categories
# in CLDR's order, here is a number that picks each.
_NUMBERED_FORMS = {
    "cy": (1, 2, 3, 8),
    "he": (1, 2, 20, 21),
    "lv": (1, 2, 0),
    "mt": (1, 2, 11, 20),
    "sl": (5, 1, 2, 3),
    **dict.fromkeys(("fa", "ka", "ky", "ug", "vi"), (2,)),
}


@cache
def numbered_categories(locale: str) -> tuple[str, ...]:
    if numbers := _NUMBERED_FORMS.get(language(locale)):
        return tuple(category(locale, number) for number in numbers)
    return categories(locale, "integer")


class I18next(Syntax):
    name = "i18next"
    label = "i18next"
    passes_over_numbered_tags = True
    zero_is_exact = True
    ignores_unused_names = True
    tokens = Tokens.DOUBLE_BRACES | Tokens.TAGS | Tokens.REFERENCES
    borrowed = Syntax.borrowed | Tokens.UNDERSCORES
    unescapable = Tokens.DOUBLE_BRACES
    count_names = ("count",)
    manifests = MappingProxyType({"package.json": r'"(?:[\w-]+-)?i18next"\s*:'})
    sign = r"\$t\(|\{\{-? ?\w"

    def whole_number_forms(self, locale: str) -> tuple[str, ...]:
        return numbered_categories(locale)


SYNTAX = I18next()
