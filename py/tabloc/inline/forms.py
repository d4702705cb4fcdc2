"""The forms that a choice has in a target language, and the source text behind each."""

import re

from tabloc.inline import pipes
from tabloc.inline.identity import all_identified, count_of, selector_identity
from tabloc.inline.plurals import CATEGORIES, categories, integers, is_single_number, variant
from tabloc.model.runs import Choice, Runs

is_exact = re.compile(r"=?-?[0-9]+(?:\.[0-9]+)?").fullmatch


def is_ordinal(choice: Choice) -> bool:
    return choice.kind == "selectordinal"


def _has_special_zero(choice: Choice) -> bool:
    """Rails, i18next and Apple use "zero" for 0 in any language, where the source has one."""
    keys = dict(choice.variants)
    return "zero" in keys and "few" not in keys and choice.counting == "cldr"


def is_positional(choice: Choice) -> bool:
    """Whether pipes hold one form for each category. Three with spaces are Vue's 0, 1 and more."""
    forms = [runs for key, runs in choice.variants if not pipes.is_interval(key)]
    return bool(forms) and not (len(forms) == 3 and is_spaced(choice))


def is_spaced(choice: Choice) -> bool:
    first = choice.variants[0][1]
    return bool(first) and isinstance(first[-1], str) and first[-1].endswith(" ")


def target_keys(choice: Choice, locale: str, existing: Choice | None = None) -> list[str]:
    """Exact numbers and other special keys first, then the language's categories."""
    keys = [key for key, _ in choice.variants]
    own = [key for key, _ in existing.variants] if existing else []
    if choice.kind == "select":
        return list(dict.fromkeys(keys + own))
    if choice.syntax == "pipes" and not is_positional(choice):
        return keys
    needed = set(categories(locale, choice.counting, is_ordinal(choice)))
    if choice.syntax == "pipes":
        return [*filter(pipes.is_interval, keys), *(c for c in CATEGORIES if c in needed)]
    if _has_special_zero(choice):
        needed.add("zero")
    special = dict.fromkeys(key for key in keys + own if key not in CATEGORIES)
    return [*special, *(name for name in CATEGORIES if name in needed or name in own)]


def is_one_number(choice: Choice, key: str, locale: str) -> bool:
    """Whether a form can do without its count, because only one number takes it."""
    if choice.kind == "select" or key == "other":
        return False
    if key not in CATEGORIES:
        return bool(is_exact(key)) or (key.startswith("{") and "," not in key)
    if key not in categories(locale, "cldr", is_ordinal(choice)):
        return key != "many"
    return is_single_number(locale, key, is_ordinal(choice))


def source_form(choice: Choice, key: str, locale: str) -> Runs:
    """The variant to translate for a key. It shows the count if many numbers take that form."""
    variants = dict(choice.variants)
    if choice.kind == "select" or key not in CATEGORIES:
        return variant(choice, key)
    if choice.syntax == "pipes" and not is_positional(choice):
        return variant(choice, key)
    if key not in variants:
        numbers = integers(locale, key, is_ordinal(choice))
        exact = f"={numbers[0]}" if len(numbers) == 1 and not choice.offset else key
        return variant(choice, exact)
    if key == "other" or is_one_number(choice, key, locale):
        return variants[key]
    count, selector = count_of(choice), selector_identity(choice)
    general = variant(choice, "other")
    if count in all_identified(general, selector).keys() - all_identified(variants[key], selector):
        return general
    return variants[key]
