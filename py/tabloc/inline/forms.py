"""The forms that a choice has in a target language, and the source text behind each."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabloc.inline import pipes, positions
from tabloc.inline.identity import all_identified, count_of, selector_identity
from tabloc.inline.plurals import (
    CATEGORIES,
    PLURAL_FORM,
    categories,
    category,
    category_named,
    integers,
    is_single_number,
    samples,
    variant,
)
from tabloc.inline.syntaxes import syntax_named
from tabloc.model.blocks import Block, FileSyntax
from tabloc.model.runs import Choice, Runs

is_exact = re.compile(r"=?-?[0-9]+(?:\.[0-9]+)?=?").fullmatch

_CATEGORY_OF_EXACT = {"=0": "zero", "=1": "one", "=2": "two"}


def is_ordinal(choice: Choice) -> bool:
    return choice.kind == "selectordinal"


def _has_special_zero(choice: Choice) -> bool:
    """Rails, i18next and Apple use "zero" for 0 in any language, where the source has one."""
    keys = dict(choice.variants)
    return "zero" in keys and "few" not in keys and choice.counting == "cldr"


def is_spaced(choice: Choice) -> bool:
    first = choice.variants[0][1]
    return bool(first) and isinstance(first[-1], str) and first[-1].endswith(" ")


def target_keys(
    choice: Choice, locale: str, syntax: FileSyntax, existing: Choice | None = None
) -> list[str]:
    """Exact numbers and other special keys first, then the language's categories."""
    keys = [key for key, _ in choice.variants]
    own = [key for key, _ in existing.variants] if existing else []
    if choice.kind == "select" and choice.syntax == positions.WIKI:
        return own or ["male", "female", *keys[2:]]
    if choice.kind == "select":
        return list(dict.fromkeys(keys + own))
    if positions.is_positional(choice):
        held = positions.position_count(existing) if existing else 0
        count = positions.position_count(choice)
        ordered = (
            positions.order(syntax, locale, count, held) if held or (count and not own) else ()
        )
        return [*filter(pipes.is_explicit, own or keys), *ordered]
    needed = set(categories(locale, choice.counting, is_ordinal(choice)))
    if _has_special_zero(choice):
        needed.add("zero")
    for exact, name in _same_cases(choice, syntax).items():
        if exact in own or (exact in keys and name not in own and _is_narrow(locale, name)):
            needed.discard(name)
        elif exact in keys:
            keys.remove(exact)
            needed.add(name)
    special = dict.fromkeys(key for key in keys + own if key not in CATEGORIES)
    return [*special, *(name for name in CATEGORIES if name in needed or name in own)]


def _same_cases(choice: Choice, syntax: FileSyntax) -> dict[str, str]:
    is_same = choice.kind == "plural" and syntax_named(syntax.name).exact_is_category
    return _CATEGORY_OF_EXACT if is_same else {}


def _is_narrow(locale: str, name: str, most: int = 1) -> bool:
    return len(integers(locale, name)) <= most


def as_loaded(runs: Runs, locale: str, syntax: FileSyntax, source: Runs | None = None) -> Runs:
    """With each form under the key that says when it is shown. `source` is given for a target."""
    return tuple(
        _as_loaded(run, locale, syntax, source) if isinstance(run, Choice) else run for run in runs
    )


def _as_loaded(choice: Choice, locale: str, syntax: FileSyntax, source: Runs | None) -> Choice:
    inner = tuple((key, as_loaded(form, locale, syntax, source)) for key, form in choice.variants)
    choice, keys = replace(choice, variants=inner), [key for key, _ in inner]
    if positions.is_positional(choice):
        if source is None:
            return positions.as_source(choice, syntax)
        held, original = positions.position_count(choice), positions.sole_plural(source)
        count = positions.position_count(original) if original else held
        names = positions.order(syntax, locale, count, held)
        return positions.with_keys(choice, positions.renamed(keys, names))
    same = _same_cases(choice, syntax) if source else {}
    wide = {e: n for e, n in same.items() if n not in keys and not _is_narrow(locale, n, most=2)}
    return positions.with_keys(choice, (wide.get(key, key) for key in keys))


def is_one_number(choice: Choice, key: str, locale: str) -> bool:
    """Whether a form can do without its count, because only one number takes it."""
    if choice.kind == "select" or key == "other":
        return False
    if key not in CATEGORIES:
        return bool(is_exact(key)) or (key.startswith("{") and "," not in key)
    if key not in categories(locale, "cldr", is_ordinal(choice)):
        return key != "many"
    return is_single_number(locale, key, is_ordinal(choice))


def is_never_shown(choice: Choice, key: str, locale: str) -> bool:
    """Exact forms take all its numbers, as where Crowdin writes `one {} =1 {…}` in Spanish."""
    if choice.syntax != "icu" or choice.kind != "plural" or choice.offset or key != "one":
        return False
    return all(f"={n}" in dict(choice.variants) for n in integers(locale, key))


def source_form(choice: Choice, key: str, locale: str) -> Runs:
    """The variant to translate for a key. It shows the count if many numbers take that form."""
    variants = dict(choice.variants)
    if choice.kind == "select" or key not in CATEGORIES:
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


def hint(choice: Choice, key: str, keys: Sequence[str], locale: str) -> str:
    """Tells a translator which form is wanted, as in "few: 2, 3, 4, 22"."""
    if choice.kind == "select":
        return f"gender: {key}" if choice.syntax == positions.WIKI else ""
    if positions.is_positional(choice) and not (key in CATEGORIES and _is_plain(keys, locale)):
        return _position_hint(positions.numbers_of(key, keys, locale), locale)
    if key not in CATEGORIES:
        return f"exactly: {key.lstrip('=')}" if is_exact(key) else ""
    ordinal = is_ordinal(choice)
    taken = () if choice.offset else [int(name[1:]) for name in keys if name[1:].isdecimal()]
    if key != "zero" and "zero" in keys and _has_special_zero(choice):
        taken = [*taken, 0]
    numbers = samples(locale, key, ordinal, tuple(taken)) or ("0",) * (key == "zero")
    return f"{'ordinal ' * ordinal}{key}: {', '.join(numbers)}" if numbers else ""


def block_hint(block: Block, locale: str) -> str:
    """As `hint`, for a block that is itself one form of a plural."""
    key = category_named(block.properties.get(PLURAL_FORM, ""), locale)
    return key and hint(Choice("plural", "", ((key, block.source),)), key, (key,), locale)


def _is_plain(keys: Sequence[str], locale: str) -> bool:
    return set(categories(locale, "integer")) <= set(keys) <= set(CATEGORIES)


def _position_hint(numbers: Sequence[int], locale: str) -> str:
    by_category: dict[str, list[int]] = {}
    for number in numbers:
        by_category.setdefault(category(locale, number), []).append(number)
    if len(by_category) > 1:
        shown = sorted(n for some in by_category.values() for n in some[:2])
        return f"other: {', '.join(map(str, shown))}; one wording must fit them all"
    if len(numbers) == 1:
        return "one: 1" if numbers[0] == 1 else f"exactly: {numbers[0]}"
    some = [number for number in numbers if number or len(numbers) <= 4][:4]
    return f"{next(iter(by_category))}: {', '.join(map(str, some))}" if some else ""
