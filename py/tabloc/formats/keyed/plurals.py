"""The ways in which keys spell plural forms."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from functools import cache

from tabloc.formats.keyed.tree import Key, Node
from tabloc.inline.plurals import CATEGORIES, categories, category
from tabloc.model.locales import language

_MAP_KEYS = ("0", "1", *CATEGORIES)
_FACT_KEYS = ("description", "hash", "id")
_PLACEHOLDER = re.compile(r"[{%$]|__\w+__")

# Up to version 3, i18next numbers a language's forms. Where they are not the integer categories
# in CLDR's order, here is a number that picks each.
_NUMBERED_FORMS = {
    "cy": (1, 2, 3, 8),
    "he": (1, 2, 20, 21),
    "lv": (1, 2, 0),
    "mt": (1, 2, 11, 20),
    "sl": (5, 1, 2, 3),
    **dict.fromkeys(("fa", "ka", "ky", "ug"), (2,)),
}


class PluralSpelling(Enum):
    MAP = auto()
    """`key: {one: …, other: …}`"""
    DOTTED = auto()
    """`key.one`, `key.other`: a map, in a file whose keys are flat"""
    SUFFIX = auto()
    """`key_one`, `key_other`"""
    ORDINAL = auto()
    """`key_ordinal_one`, `key_ordinal_other`"""
    NUMBERED = auto()
    """`key` and `key_plural`, or `key_0`, `key_1`, `key_2`"""


def form_keys(spelling: PluralSpelling, base: Key, locale: str) -> list[tuple[str, str]]:
    """Each key that a form may have, in order, with its category."""
    if spelling is PluralSpelling.MAP:
        return [(key, f"={key}" if key.isdigit() else key) for key in _MAP_KEYS]
    if spelling is PluralSpelling.DOTTED:
        return [(f"{base}.{key}", form) for key, form in form_keys(PluralSpelling.MAP, "", locale)]
    if spelling is PluralSpelling.NUMBERED:
        forms = _numbered_categories(locale)
        if len(forms) == 2:
            return [(f"{base}", forms[0]), (f"{base}_plural", forms[1])]
        return [(f"{base}_{index}", form) for index, form in enumerate(forms)]
    infix = "_ordinal_" if spelling is PluralSpelling.ORDINAL else "_"
    return [(f"{base}{infix}{form}", form) for form in CATEGORIES]


@cache
def _numbered_categories(locale: str) -> tuple[str, ...]:
    if numbers := _NUMBERED_FORMS.get(language(locale)):
        return tuple(category(locale, number) for number in numbers)
    return categories(locale, "integer")


def forms_in(holder: Node, spelling: PluralSpelling, base: Key, locale: str) -> dict[str, Node]:
    """By category."""
    found = ((form, holder.get(key)) for key, form in form_keys(spelling, base, locale))
    return {form: node for form, node in found if node and node.children is None}


def has_only_forms(node: Node) -> bool:
    if not node.children or node.is_list:
        return False
    # Hugo and go-i18n keep facts about a plural beside its forms.
    keys = _MAP_KEYS + _FACT_KEYS if node.get("one") and node.get("other") else _MAP_KEYS
    return all(key in keys and form.children is None for key, form in node.children.items())


def is_plural(forms: Mapping[str, Node], locale: str, ordinal: bool = False) -> bool:
    """Tells plural forms from labels such as `gender_other`, or `step_one` and `step_two`."""
    if not ("other" in forms and forms["other"].text) or any(f.raw for f in forms.values()):
        return False
    if ordinal or any(_PLACEHOLDER.search(form.text or "") for form in forms.values()):
        return True
    usual = {"zero", "one", *categories(locale)}
    return len(forms) > 1 and forms.keys() <= usual
