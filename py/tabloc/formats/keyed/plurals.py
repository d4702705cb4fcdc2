"""The ways in which keys spell plural forms."""

import re
from collections.abc import Mapping
from enum import Enum, auto

from tabloc.formats.keyed.tree import Key, Node
from tabloc.inline.plurals import CATEGORIES, categories
from tabloc.inline.syntaxes.i18next import numbered_categories

_MAP_KEYS = ("0", "1", *CATEGORIES)
_FACT_KEYS = ("description", "hash", "id")
_PLACEHOLDER = re.compile(r"[{%$]|__\w+__")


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
    LIST = auto()
    """`key: […, …]`, by position"""


def form_keys(spelling: PluralSpelling, base: Key, locale: str) -> list[tuple[str, str]]:
    """Each key that a form may have, in order, with its category."""
    if spelling is PluralSpelling.MAP:
        return [(key, f"={key}" if key.isdigit() else key) for key in _MAP_KEYS]
    if spelling is PluralSpelling.DOTTED:
        return [(f"{base}.{key}", form) for key, form in form_keys(PluralSpelling.MAP, "", locale)]
    if spelling is PluralSpelling.NUMBERED:
        forms = numbered_categories(locale)
        if len(forms) == 2:
            return [(f"{base}", forms[0]), (f"{base}_plural", forms[1])]
        return [(f"{base}_{index}", form) for index, form in enumerate(forms)]
    infix = "_ordinal_" if spelling is PluralSpelling.ORDINAL else "_"
    return [(f"{base}{infix}{form}", form) for form in CATEGORIES]


def forms_in(holder: Node, spelling: PluralSpelling, base: Key, locale: str) -> dict[str, Node]:
    """By category."""
    found = ((form, holder.get(key)) for key, form in form_keys(spelling, base, locale))
    forms = {form: node for form, node in found if node and node.children is None}
    if not forms and spelling is PluralSpelling.NUMBERED and len(numbered_categories(locale)) == 1:
        # i18next falls back to the bare key, which is all that such a language needs.
        return {"other": node} if (node := holder.get(base)) and node.text else {}
    return forms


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
