"""What a person's plural may lack, because no whole number is known to get a wrong form by it."""

import re

from tabloc.inline import forms, positions
from tabloc.inline.evidence import Supplied
from tabloc.inline.identity import all_identified, count_of, selector_identity, subject
from tabloc.inline.omissions import leaves_trace
from tabloc.inline.plurals import CATEGORIES, categories, integers, variant
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.inline.validate import UNINFLECTED, Problem
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.locales import language, region
from tabloc.model.runs import Choice, Code, Runs, codes_in, plain_text, walk

_OFTEN_UNINFLECTED = UNINFLECTED | {"gu", "hi", "mr", "ne", "pa", "ur"}
_MUTATING = ("br", "cy", "ga", "gd", "gv", "kw")
_POLISH_ALIKE = r"\w+ści|\w+wiedzi|dni|razy|rzeczy"
_SPELLED_AS_OTHER = {
    **dict.fromkeys(_MUTATING, ("zero two few many", "")),
    **dict.fromkeys(("bs", "hr", "sr"), ("few", r"(?s)\0 (\w+[^\Waа])\b.*\n.*\0 \1[aа]\b")),
    "ar": ("zero", ""),
    "he": ("two", ""),
    "lv": ("zero", ""),
    **dict.fromkeys(("cs", "sk"), ("few", r"(?i)\n.*\b(?:p[řr]ed|po|od|do|[zs][eo]?) \0")),
    "pl": ("few", rf"(?i)\n.*(?:\b(?:około|od|do|ze?|po|przed) \0|\0 (?:{_POLISH_ALIKE})\b)"),
    "ru": ("few", r"(?i)\n.*\b(?:около|более|менее|свыше|из|от|до|после|течение) \0"),
    "uk": ("few", r"(?i)\n.*\b(?:близько|і?з|від|до|після|протягом) \0"),
    "ro": ("few", r"\n(?!.*\0 de )"),
}
"""The forms that are spelled as `other`, if `one` and `other`, on two lines, fit the pattern.

Celtic nouns stay singular, Serbian has "2 dana" and "5 dana", and Romanian "20 de zile".
After some Slavic prepositions, the noun takes their case and not the number's.
"""
_avoids_agreement = lazy_pattern(r"\(\0\)|\S\s+\0\.?$|:\0$|\0 \w+(?:[(/]| ?\(-)\w").search
"""As `Files: 5`, `Files (5)` and `5 file(s)` do."""
_is_abbreviated = lazy_pattern(r"\0\s?[^\W\d]{1,3}\b|\0\s?\w{4}\.").search
_is_indeclinable = lazy_pattern(r"\0 \w+[oeíое]\b").search
_is_count = lazy_pattern(r"(?i)\$(?:[0-9]|n$|.*(?:count|num|total|amount))").match
_says_one = lazy_pattern(r"(?i)\d|\b(?:une?|uma?|một|یک|մեկ)\b|एक|এক|એક|ਇੱਕ|ಒಂದು|አንድ").search
"""In the languages whose `one` is for 0 too."""


class SpareForms:
    """`source` and `target` are without decoration."""

    def __init__(
        self, block: Block, source: Runs, target: Runs, locale: str, supplied: Supplied
    ) -> None:
        self.block, self.source, self.target = block, source, target
        self.locale, self.supplied = locale, supplied
        self.rules = syntax_named(block.syntax.name)
        self.originals = _plurals(forms.as_loaded(source, locale, block.syntax))

    def excuses(self, problem: Problem) -> bool:
        steps = [(choice, key) for choice, key in problem.forms if choice.kind == "plural"]
        if problem.kind == "plural":
            return self._is_spare(*steps[0]) if steps else self._needs_no_forms()
        if problem.kind == "placeholder" and self._mirrors_zero_first():
            return True
        return any(problem.lost and self._may_lack(*step, problem.lost) for step in steps)

    def _needs_no_forms(self) -> bool:
        """Of a bare text in place of a plural, or one with too few forms between its pipes."""
        ours = self.source[0] if len(self.source) == 1 else None
        is_label = not codes_in(self.source) and not codes_in(self.target)
        if not isinstance(ours, Choice) or ours.kind != "plural":
            return False
        if not ours.syntax and ours.counting != "cldr":
            return is_label and _is_uninflected(ours)
        texts = [form for c in _plurals(self.target) for _, form in c.variants] or [self.target]
        is_neutral = is_label or all(map(_has_no_agreeing_noun, texts))
        return is_neutral or language(self.locale) in _OFTEN_UNINFLECTED

    def _is_spare(self, choice: Choice, name: str) -> bool:
        variants, last = dict(choice.variants), categories(self.locale, "integer")[-1]
        if "other" not in variants:
            if any(len(c.variants) == 1 and c.variants[0][0] != "other" for c in self.originals):
                return True  # The source has none either.
            # Where only fractions take it, as in Russian, a count never asks for it.
            is_needed = choice.syntax or self.rules.needs_other
            return name == "other" and last in variants and not is_needed
        may_fall_back = self.rules.name == GENERAL and choice.counting == "cldr"
        if not (choice.syntax or self.rules.falls_back_to_other or may_fall_back):
            return False
        # Polish `other` is written for "5 plików", which is `many`.
        return self.rules.picks_by_number or name == last or self._other_does(choice, name)

    def _other_does(self, choice: Choice, name: str) -> bool:
        other = variant(choice, "other")
        one, general = (_shape(form) for form in (_singular(choice), other))
        copied = {_shape(variant(original, "other")).casefold() for original in self.originals}
        if language(self.locale) in _OFTEN_UNINFLECTED or general.casefold() in copied:
            return True
        names, pattern = _SPELLED_AS_OTHER.get(language(self.locale), ("", ""))
        # Beside a `many`, a Slavic `other` is written for fractions.
        is_whole = not pattern or "many" not in dict(choice.variants)
        if name in names.split() and is_whole and re.search(pattern, f"{one}\n{general}"):
            return True
        if not any(codes_in(form) for _, form in choice.variants) and _is_label(self.originals):
            return name != "one" and other != dict(choice.variants).get("many")
        if not dict(choice.variants).keys().isdisjoint(("two", "few", "many")):
            return False  # Its translator saw a need for such forms.
        if name == "one" or _has_no_agreeing_noun(other):
            return _has_no_agreeing_noun(other)
        if _is_uninflected(choice) and (
            any(map(_is_uninflected, self.originals))
            or _is_abbreviated(general)
            or _is_indeclinable(general)
        ):
            return True
        # A noun agrees only with a number that is shown.
        count = selector_identity(choice)
        shown = all_identified(other, count)
        # Where the count is itself a numbered argument, the other numbers are other values.
        others = [i for i in shown if not (count[1:].isdecimal() and i[1:].isdecimal())]
        shows_count = count in shown or any(map(_is_count, others))
        is_phrase = " " in plain_text(other).strip()
        return not shows_count and (is_phrase or not shown)

    def _may_lack(self, choice: Choice, key: str, code: Code) -> bool:
        """Whether this form may do without a value."""
        if forms.is_never_shown(choice, key, self.locale):
            return True
        if key in CATEGORIES and key not in categories(self.locale, "cldr"):
            # No rule picks it, or it is for exactly 0, which may say "nobody" in place of who.
            return key != "zero" or (not choice.syntax and code.type != "printf")
        original = next((c for c in self.originals if subject(c) == subject(choice)), None)
        original = original or Choice("plural", choice.selector, (("other", self.source),))
        counter, form = selector_identity(original), variant(choice, key)
        is_count = code == all_identified(variant(original, "other"), counter).get(
            count_of(original)
        )
        if self.rules.picks_by_number and key in ("zero", "one", "two"):
            lacking = len(codes_in(variant(choice, "other"))) - len(codes_in(form))
            return lacking == 1 and (is_count or code.data == "{}")
        as_source = code in codes_in((original,)) and code not in codes_in(_singular(original))
        if choice.offset or not (as_source or (is_count and code.type != "printf")):
            return False
        if key == "one":
            return self._is_for_one(choice, code, as_source)
        # A language with one form shows the first, which was written for the source's singular.
        is_first = positions.position_count(choice) > 1 and form == choice.variants[0][1]
        is_first &= positions.is_positional(choice)
        return is_first and as_source and not _says_one(plain_text(form))

    def _is_for_one(self, choice: Choice, code: Code, as_source: bool) -> bool:
        """Whether a `one` that shows no count is right for each number that is known to take it."""
        keys, form = dict(choice.variants), variant(choice, "one")
        if leaves_trace(self.source, form, self.locale):
            return False
        if set(integers(self.locale, "one")) - {0, 1}:
            # Without a rule that picks `few`, nothing picks `one` for 21 either.
            return self.rules.needs_plural_rules and keys.keys() <= {"zero", "one", "other"}
        if "=0" in keys or ("zero" in keys and self.rules.zero_is_exact):
            return True
        if not self._takes_one_for_zero(choice):
            return as_source or bool(_says_one(plain_text(form)))
        if _says_one(plain_text(form)):
            is_bound = any("less than" in plain_text(_singular(c)).lower() for c in self.originals)
            return is_bound or (self.rules.needs_plural_rules and self._others_lack(code))
        return as_source or self._others_lack(code)

    def _takes_one_for_zero(self, choice: Choice) -> bool:
        """Libraries that have no CLDR agree with it on French, and most on Brazilian Portuguese."""
        code = language(self.locale)
        if self.rules.needs_plural_rules:
            return code == "fr"
        has_cldr = choice.counting == "cldr" and not positions.is_positional(choice)
        return has_cldr or code == "fr" or (code, region(self.locale)) == ("pt", "BR")

    def _others_lack(self, code: Code) -> bool:
        others = self.supplied.in_other_languages(self.block, self.locale)
        plurals = (choice for _, runs in others for choice in _plurals(runs))
        return any(code not in codes_in(_singular(choice)) for choice in plurals)

    def _mirrors_zero_first(self) -> bool:
        """`none | yesterday | {n} days ago`, form for form, whatever other plurals there do."""
        ours, theirs = positions.sole_plural(self.source), positions.sole_plural(self.target)
        if not (ours and theirs and self.rules.has_zero_first(len(ours.variants))):
            return False
        wanted, have = ([set(codes_in(form)) for _, form in c.variants] for c in (ours, theirs))
        return wanted == have and not wanted[0]


def _plurals(runs: Runs) -> list[Choice]:
    return [run for run in walk(runs) if isinstance(run, Choice) and run.kind == "plural"]


def _is_label(originals: list[Choice]) -> bool:
    """As "Bed" and "Beds" are: a title, with no number for it to agree with."""
    return all(
        plain_text(form).istitle() and not codes_in(form)
        for choice in originals
        for _, form in choice.variants
    )


def _singular(choice: Choice) -> Runs:
    return dict(choice.variants).get("=1") or variant(choice, "one")


def _shape(form: Runs) -> str:
    """On one line, with a null for each code, and for a singular's 1."""
    text = "".join(run if isinstance(run, str) else "\0" for run in form)
    return re.sub(r"\b1\b", "\0", " ".join(text.split()))


def _is_uninflected(choice: Choice) -> bool:
    """As in `1 min` and `# min`."""
    shapes = (_shape(form) for form in (_singular(choice), variant(choice, "other")))
    return len({re.sub(r"[\0\d\s]", "", shape) for shape in shapes}) == 1


def _has_no_agreeing_noun(form: Runs) -> bool:
    """The number stands apart, is an ordinal, or counts a word that the program fills in."""
    shape = _shape(form)
    if shape.count("\0") == 1:
        return bool(_avoids_agreement(shape) or re.search(r"\0-\w{1,2}\b", shape))
    return "\0" in shape and not re.search(r"\0 ?[^\W\d]", shape)
