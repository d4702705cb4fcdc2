"""The one validator: would this translation break the program that shows it?"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from tabloc.inline import forms, pipes, positions
from tabloc.inline.identity import (
    ARGUMENT,
    MALFORMED,
    TAG,
    all_identified,
    count_of,
    counter_within,
    identified,
    identities,
    is_unnumbered,
    selector_identity,
    subject,
)
from tabloc.inline.kinds import BROKEN
from tabloc.inline.lookalikes import lookalikes
from tabloc.inline.plurals import CATEGORIES, categories, has_rules, integers, variant
from tabloc.inline.prose import has_text
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.inline.tags import partners
from tabloc.inline.tokens import has_printf
from tabloc.model.blocks import NO_SYNTAX, FileSyntax
from tabloc.model.locales import language, locale_name
from tabloc.model.runs import MARKUP, Choice, Code, Runs, walk

Kind = Literal["empty", "placeholder", "tags", "syntax", "plural"]

UNINFLECTED = {"am", "az", "bn", "eu", "fa", "fil", "hu", "hy", "ka", "kk", "ky", "mn", "tk", "tr"}
UNINFLECTED |= {"uz", "vi"}
"""Languages whose nouns stay singular after a number, so that one form will often do."""

_ATTRIBUTE = ("%{attribute}", ":attribute")
_SPELLED_AS = {"icu": "brace", "java": "brace", "reference": "mustache"}
_FALLS_BACK = ("icu", "fluent")
"""Syntaxes that pick the default variant for a category that has none."""


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Kind
    message: str
    lost: Code | None = field(default=None, compare=False)
    """The source's code, if that is what is missing."""
    forms: tuple[tuple[Choice, str], ...] = field(default=(), compare=False)
    """The target's choices and the keys under which it is missing, or that are missing."""


_Path = dict[tuple[str, str], tuple[tuple[Choice, str], ...]]
"""The key taken at each choice of the target, by subject, the outermost first."""


def problems(
    source: Runs, target: Runs, locale: str, syntax: FileSyntax = NO_SYNTAX
) -> list[Problem]:
    return _structure_problems(source, target, locale, syntax) + [
        Problem("syntax", "This text cannot hold a plural or select.")
        if code.type == BROKEN
        else Problem("placeholder", f"{code.data} is not one of the source's placeholders.")
        for code in lookalikes(source, target, syntax)
    ]


def _structure_problems(
    source: Runs, target: Runs, locale: str, syntax: FileSyntax
) -> list[Problem]:
    if len(source) == 1 == len(target) and type(source[0]) is str and type(target[0]) is str:
        return [_EMPTY] if target[0].isspace() and not source[0].isspace() else []
    if _is_blank(target) and _always_has_text(source):
        return [_EMPTY]
    codes = [run for run in source if type(run) is not str]
    if codes == [run for run in target if type(run) is not str] and Choice not in map(type, codes):
        return []
    return list(dict.fromkeys(_Comparison(source, target, locale, syntax).problems()))


def malformation(source: Runs) -> str:
    """What is wrong with a source message itself, or ""."""
    if len(source) == 1 and type(source[0]) is str:
        return ""
    broken = (run for run in walk(source) if isinstance(run, Code) and run.type == BROKEN)
    return next((_malformed(code).message for code in broken), "")


def undecided(source: Runs, locale: str, syntax: FileSyntax) -> str:
    """Why it cannot be known how to write a translation, or ""."""
    choice = positions.sole_plural(source)
    if not choice or syntax_named(syntax.name).name != GENERAL or locale in syntax.plural_forms:
        return ""
    count = positions.position_count(choice)
    if count < len(choice.variants) or (count == 2 and len(categories(locale, "integer")) <= 2):
        return ""
    return (
        "Frameworks order the forms between pipes differently. Name this file's syntax, such as"
        " vue-i18n, symfony or laravel: in tabloc.toml, with --syntax, or in the file's settings."
    )


_has_lone_percent = re.compile(r"(?<!%)(?:%%)*+%(?!%)").search
_is_wiki_function = re.compile(
    r"(?i)\{\{(?:gender|grammar|#formal|formatnum|[lu]c(?:first)?):"
).match
_EMPTY = Problem("empty", "The translation has no text.")
_PERCENT = Problem("syntax", "A percent sign must be written %% here.")


def _is_blank(runs: Runs) -> bool:
    """Nothing but tags and white space. A placeholder alone may be all that a language needs."""
    return not has_text(runs) and all(
        run.type in ("tag", MARKUP) for run in walk(runs) if isinstance(run, Code)
    )


def _always_has_text(runs: Runs) -> bool:
    """An ending such as "s" is rightly empty in some forms."""
    for run in runs:
        if isinstance(run, Choice):
            if False not in map(_always_has_text, dict(run.variants).values()):
                return True
        elif isinstance(run, str) and run.strip():
            return True
    return False


def _spellings(runs: Runs) -> dict[str, Code]:
    """The ways in which named placeholders are written. A program fills in only its own."""
    return {
        _SPELLED_AS.get(run.type, run.type): run
        for run in walk(runs)
        if isinstance(run, Code)
        and any(identity[0] in "$#" for identity in identities(run))
        and run.type != "tag"
        and not _is_wiki_function(run.data)
    }


def _is_always_there(identity: str, code: Code) -> bool:
    """Any Fluent message may use a term, and any validation message is given its attribute."""
    return identity[0] != ARGUMENT if code.type == "fluent" else code.data.lower() in _ATTRIBUTE


def _malformed(code: Code) -> Problem:
    if len(code.data) > 1:
        return Problem(
            "syntax", "The plural or select is malformed: check its braces and keywords."
        )
    return Problem("syntax", f"A stray {code.data} breaks the message's syntax.")


def _kind(identity: str) -> Kind:
    return "tags" if identity[0] == TAG else "placeholder"


def _all_choices(runs: Runs) -> list[Choice]:
    return [run for run in walk(runs) if isinstance(run, Choice)]


def _unpaired(runs: Runs) -> dict[str, Code]:
    """Tags that stand without a partner, at any level."""
    found: dict[str, Code] = {}
    for level in (runs, *(branch for c in _all_choices(runs) for _, branch in c.variants)):
        pairs = partners(level)
        paired = {*pairs, *pairs.values()}
        for index, run in enumerate(level):
            if isinstance(run, Code) and index not in paired:
                found.update((i, run) for i in identities(run) if i[0] == TAG)
    return found


def lone_tags(source: Runs, target: Runs) -> list[Problem]:
    loose = _unpaired(source)
    return [
        Problem("tags", f"{code.data} has no partner, or is badly nested.")
        for identity, code in _unpaired(target).items()
        if identity not in loose
    ]


def _swap(source: Runs, target: Runs) -> Problem | None:
    """Where the codes are all there, and only the order of those without a number differs."""
    ours, theirs = ([run for run in runs if not isinstance(run, str)] for runs in (source, target))
    if len(ours) == 1 == len(theirs) and isinstance(ours[0], Choice):
        general = variant(ours[0], "other")
        branches = theirs[0].variants if isinstance(theirs[0], Choice) else ()
        return next(filter(None, (_swap(general, branch) for _, branch in branches)), None)
    wanted, given = (
        [run.data for run in runs if isinstance(run, Code) and is_unnumbered(run)]
        for runs in (ours, theirs)
    )
    if wanted == given or Counter(ours) != Counter(theirs):
        return None
    return Problem(
        "placeholder",
        f"The placeholders are out of order. The program fills them in as {', '.join(wanted)};"
        f" here they stand as {', '.join(given)}.",
    )


class _Comparison:
    def __init__(self, source: Runs, target: Runs, locale: str, syntax: FileSyntax) -> None:
        self.locale = locale
        self.rules = syntax_named(syntax.name)
        sole = positions.sole_plural(source)
        count = positions.position_count(sole) if sole and self.rules.needs_every_form else 0
        self.positions_needed = len(positions.order(syntax, locale, count)) if count else 0
        self.target = target = forms.as_loaded(target, locale, syntax, source)
        self.source = source = forms.as_loaded(source, locale, syntax)
        self.source_choices = _all_choices(source)
        self.target_choices = _all_choices(target)
        self.invariant = {subject(c) for c in self.source_choices if len(c.variants) == 1}
        """Where the source makes do with one form, as in "# km", a translation may too."""
        self.target_keys: dict[tuple[str, str], set[str]] = {}
        for choice in self.target_choices:
            self.target_keys.setdefault(subject(choice), set()).update(dict(choice.variants))

    def problems(self) -> Iterator[Problem]:
        found = [*self.invented(), *self.lost(self.target, {}, "#", set())]
        if found and (swap := _swap(self.source, self.target)):
            found = [swap]
        yield from found or self.spelling_problems()
        if not any(problem.kind == "tags" for problem in found):
            yield from self.tag_problems()
        yield from self.percent_problems()
        for choice in self.target_choices:
            yield from self.form_problems(choice)

    def invented(self) -> Iterator[Problem]:
        source_codes = all_identified(self.source)
        known, spellings = set(source_codes), set(source_codes.values())
        for choice in self.source_choices:
            known.add(selector_identity(choice))
            if choice.kind != "select" and not choice.selector and count_of(choice) == ARGUMENT:
                # The program passes the count even where the source has no use for it.
                known |= {"$count", "$n", "$1:d", "$1:ld", "$1:lld"}
        for identity, code in all_identified(self.target).items():
            if identity in known or _is_always_there(identity, code):
                continue
            if identity[0] == MALFORMED:
                yield _malformed(code)
            elif is_unnumbered(code) and code in spellings:
                yield Problem("placeholder", f"{code.data} is out of order, or there is one more.")
            else:
                yield Problem(_kind(identity), f"{code.data} is not in the source.")
        for choice in self.target_choices:
            if choice.syntax in ("icu", "java") and selector_identity(choice) not in known:
                yield Problem("placeholder", f"{{{choice.selector}}} is not in the source.")

    def lost(self, level: Runs, path: _Path, counter: str, outer: set[str]) -> Iterator[Problem]:
        """Each way through the target must show what the source shows for the same values."""
        choices = [run for run in level if isinstance(run, Choice)]
        if not choices:
            yield from self.lost_at_end(path, outer.union(dict(identified(level, counter))))
            return
        # What a sibling may show counts as shown; the sibling is judged on its own ways.
        siblings = [set(all_identified((choice,), counter)) for choice in choices]
        times = Counter(identity for shown in siblings for identity in shown)
        here = outer.union(dict(identified(level, counter)))
        for choice, own in zip(choices, siblings, strict=True):
            shown = here.union(i for i in times if times[i] > (i in own))
            for key, branch in choice.variants:
                inner = {**path, subject(choice): (*path.get(subject(choice), ()), (choice, key))}
                yield from self.lost(branch, inner, counter_within(choice, counter), shown)

    def lost_at_end(self, path: _Path, shown: set[str]) -> Iterator[Problem]:
        needed: dict[str, Code] = {}
        spared: set[str] = set()
        yield from self.require(self.source, path, "#", needed, spared)
        known = {subject(choice) for choice in self.source_choices}
        taken = tuple(step for steps in path.values() for step in steps)
        for choice, key in taken:
            if forms.is_one_number(choice, key, self.locale):
                spared.add(selector_identity(choice))
                if subject(choice) not in known:
                    spared.add(
                        count_of(Choice("plural", choice.selector, (("other", self.source),)))
                    )
        label = " · ".join(key for _, key in taken)
        place = f' from the "{label}" form' if label else ""
        for identity, code in needed.items():
            if identity not in shown and identity not in spared and identity[0] != MALFORMED:
                yield Problem(_kind(identity), f"{code.data} is missing{place}.", code, taken)

    def require(
        self, level: Runs, path: _Path, counter: str, needed: dict[str, Code], spared: set[str]
    ) -> Iterator[Problem]:
        """Gathers what the source is sure to show on a path, and reports the branches it lacks."""
        needed.update(identified(level, counter))
        for choice in level:
            if not isinstance(choice, Choice):
                continue
            yield from self.structure_problems(choice)
            taken = path.get(subject(choice), ())
            branch = self.original(choice, taken[0] if taken else None, spared)
            rest = {**path, subject(choice): taken[1:]} if taken[1:] else path
            yield from self.require(branch, rest, counter_within(choice, counter), needed, spared)

    def original(self, choice: Choice, taken: tuple[Choice, str] | None, spared: set[str]) -> Runs:
        """The source's variant that a form of the target answers to, or () if none does."""
        if taken is None:
            return () if subject(choice) in self.target_keys else variant(choice, "other")
        key = taken[1]
        if choice.kind == "select":
            return variant(choice, key)
        if pipes.is_interval(key) and key in dict(choice.variants):
            return variant(choice, key)
        if forms.is_one_number(choice, key, self.locale):
            spared.add(count_of(choice))
        if key not in CATEGORIES and key not in dict(choice.variants) and pipes.OR not in key:
            return ()
        return forms.source_form(choice, key, self.locale)

    def structure_problems(self, choice: Choice) -> Iterator[Problem]:
        """What the target lacks of one of the source's choices."""
        keys = self.target_keys.get(subject(choice))
        if choice.syntax == positions.WIKI:
            return
        if choice.syntax == pipes.PIPES:
            is_inflected = has_rules(self.locale) and language(self.locale) not in UNINFLECTED
            if keys is None and self.positions_needed > 1 and is_inflected:
                yield Problem("plural", f"The translation needs {self.name}'s plural forms.")
        elif choice.kind == "select":
            # In Fluent a language is free to do without a selector, and in Java to set its limits.
            if keys is None if choice.syntax == "fluent" else keys and choice.syntax == "java":
                return
            for key, _ in choice.variants:
                if key not in (keys or ("other",)):
                    yield Problem("syntax", f'The "{key}" branch of {choice.selector} is missing.')
        elif keys is None and self.missing_forms(choice, {"other"}):
            yield Problem("plural", f"The translation needs {self.name}'s plural forms.")

    @property
    def name(self) -> str:
        return locale_name(language(self.locale))

    def missing_forms(self, choice: Choice, keys: set[str]) -> list[str]:
        ordinal = forms.is_ordinal(choice)
        needed = list(categories(self.locale, "integer", ordinal))
        if choice.counting == "integer" and not ordinal:
            needed = [name for name in needed if name in self.rules.whole_number_forms(self.locale)]
        code = language(self.locale)
        is_invariant = keys == {"other"} and subject(choice) in self.invariant
        is_uninflected = code in UNINFLECTED and not ordinal and choice.syntax in _FALLS_BACK
        # gettext and Qt have no general form: theirs is only the source's way to spell a plural.
        is_uninflected |= choice.syntax in _FALLS_BACK and not has_rules(self.locale)
        if code == "vi" or is_uninflected or (is_invariant and choice.counting == "cldr"):
            needed = ["other"]
        if choice.syntax in _FALLS_BACK:
            if "other" in keys and "other" not in needed:
                needed.pop()
            exact = set() if choice.offset else {key.lstrip("=") for key in keys}
            # "=1" does for "one", even where 0 takes that form too.
            needed = [
                name
                for name in needed
                if not exact.issuperset(
                    str(n) for n in integers(self.locale, name, ordinal) if n or name != "one"
                )
            ]
        if choice.counting == "cldr" and choice.syntax != "fluent" and "other" not in needed:
            needed.append("other")
        return [name for name in needed if name not in keys]

    def form_problems(self, choice: Choice) -> Iterator[Problem]:
        keys = set(dict(choice.variants))
        if choice.syntax in (pipes.PIPES, positions.WIKI):
            if 0 < positions.position_count(choice) < self.positions_needed:
                yield Problem("plural", f"{self.name} needs {self.positions_needed} plural forms.")
            separator = self.rules.form_separator
            for _, branch in choice.variants if separator else ():
                if any(isinstance(run, str) and separator in run for run in branch):
                    yield Problem("syntax", f"A form cannot hold {separator}.")
        elif choice.kind != "select":
            for name in self.missing_forms(choice, keys):
                message = f'The plural form "{name}" is missing.'
                yield Problem("plural", message, forms=((choice, name),))
            for key in sorted(keys) if choice.syntax == "icu" else ():
                if key not in CATEGORIES and not key.startswith("="):
                    yield Problem("syntax", f'"{key}" is not a plural category.')
        elif choice.syntax == "icu" and "other" not in keys and self.source_is_complete():
            yield Problem("syntax", f'The "other" branch of {choice.selector} is missing.')
        if self.target == (choice,) and _always_has_text(self.source):
            for key, branch in choice.variants:
                if _is_blank(branch) and not forms.is_never_shown(choice, key, self.locale):
                    yield Problem("empty", f'The "{key}" form has no text.')

    def source_is_complete(self) -> bool:
        return all("other" in dict(choice.variants) for choice in self.source_choices)

    def spelling_problems(self) -> Iterator[Problem]:
        known = set(_spellings(self.source))
        if known and any(choice.syntax == "icu" for choice in self.source_choices):
            known.add("brace")
        for spelling, code in _spellings(self.target).items():
            if known and spelling not in known and not _is_always_there(ARGUMENT, code):
                yield Problem("placeholder", f"{code.data} is not written as in the source.")

    def tag_problems(self) -> Iterator[Problem]:
        yield from lone_tags(self.source, self.target)
        if not self.source_choices and not self.target_choices:
            have = Counter(identity for identity, _ in identified(self.target))
            for identity, code in identified(self.source):
                have[identity] -= 1
                if have[identity] < 0 and identity[0] == TAG and identity != "<br":
                    yield Problem("tags", f"{code.data} is missing.", code)

    def percent_problems(self) -> Iterator[Problem]:
        stray = Code("placeholder", "percent", "%")
        # The writer doubles a sign only beside an argument, but a plural is always formatted.
        for choice in self.target_choices if has_printf(self.source) else ():
            for _, form in choice.variants:
                is_bare = not has_printf(form) and not choice.syntax
                if is_bare and any(isinstance(r, str) and _has_lone_percent(r) for r in form):
                    yield _PERCENT
        if stray in walk(self.target) and stray not in walk(self.source):
            has_sign = any(isinstance(run, str) and "%" in run for run in walk(self.source))
            if has_sign and has_printf(self.source):
                yield _PERCENT
