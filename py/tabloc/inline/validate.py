"""The one validator: would this translation break the program that shows it?"""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tabloc.inline import forms, pipes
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
from tabloc.inline.plurals import CATEGORIES, categories, integers, variant
from tabloc.inline.prose import has_text
from tabloc.inline.tags import partners
from tabloc.model.locales import language, locale_name
from tabloc.model.runs import MARKUP, Choice, Code, Runs, walk

Kind = Literal["empty", "placeholder", "tags", "syntax", "plural"]

_UNINFLECTED = {"am", "az", "bn", "eu", "fa", "fil", "hu", "hy", "ka", "kk", "ky", "mn", "tk", "tr"}
_UNINFLECTED |= {"uz", "vi"}
"""Languages whose nouns stay singular after a number, so that one form will often do."""

_FALLS_BACK = ("icu", "fluent")
"""Syntaxes that pick the default variant for a category that has none."""


class Problem(NamedTuple):
    kind: Kind
    message: str


_Path = dict[tuple[str, str], tuple[tuple[Choice, str], ...]]
"""The key taken at each choice of the target, by subject, the outermost first."""


def problems(source: Runs, target: Runs, locale: str) -> list[Problem]:
    if len(source) == 1 == len(target) and type(source[0]) is str and type(target[0]) is str:
        return [_EMPTY] if target[0].isspace() and not source[0].isspace() else []
    if _is_blank(target) and _always_has_text(source):
        return [_EMPTY]
    codes = [run for run in source if type(run) is not str]
    if codes == [run for run in target if type(run) is not str] and Choice not in map(type, codes):
        return []
    return list(dict.fromkeys(_Comparison(source, target, locale).problems()))


_EMPTY = Problem("empty", "The translation has no text.")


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
        "brace" if run.type in ("icu", "java") else run.type: run
        for run in walk(runs)
        if isinstance(run, Code)
        and any(identity[0] in "$#" for identity in identities(run))
        and run.type != "tag"
    }


def _is_always_there(identity: str, code: Code) -> bool:
    """Any Fluent message may use a term, and Rails gives any validation message its attribute."""
    return identity[0] != ARGUMENT if code.type == "fluent" else code.data == "%{attribute}"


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


class _Comparison:
    def __init__(self, source: Runs, target: Runs, locale: str) -> None:
        self.source = source
        self.target = target
        self.locale = locale
        self.source_choices = _all_choices(source)
        self.target_choices = _all_choices(target)
        self.invariant = {subject(c) for c in self.source_choices if len(c.variants) == 1}
        """Where the source makes do with one form, as in "# km", a translation may too."""
        self.target_keys: dict[tuple[str, str], set[str]] = {}
        for choice in self.target_choices:
            self.target_keys.setdefault(subject(choice), set()).update(dict(choice.variants))

    def problems(self) -> Iterator[Problem]:
        found = [*self.invented(), *self.lost(self.target, {}, "#", set())]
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
        taken = [step for steps in path.values() for step in steps]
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
                yield Problem(_kind(identity), f"{code.data} is missing{place}.")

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
        theirs, key = taken
        if choice.kind == "select":
            return variant(choice, key)
        if choice.syntax == "pipes" and forms.is_positional(choice) and not pipes.is_interval(key):
            key = self.pipe_category(theirs, key)
        elif choice.syntax == "pipes" and key in dict(choice.variants):
            return variant(choice, key)
        if forms.is_one_number(choice, key, self.locale):
            spared.add(count_of(choice))
        if key not in CATEGORIES and key not in dict(choice.variants):
            return ()
        return forms.source_form(choice, key, self.locale)

    def pipe_category(self, choice: Choice, key: str) -> str:
        keys = [name for name, _ in choice.variants if not pipes.is_interval(name)]
        names = categories(self.locale, "integer")
        return names[keys.index(key)] if len(keys) == len(names) else key

    def structure_problems(self, choice: Choice) -> Iterator[Problem]:
        """What the target lacks of one of the source's choices."""
        keys = self.target_keys.get(subject(choice))
        if choice.kind == "select":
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
        code = language(self.locale)
        invariant = (code in _UNINFLECTED and not ordinal) or (
            keys == {"other"} and subject(choice) in self.invariant
        )
        if code == "vi" or (choice.syntax in _FALLS_BACK and invariant):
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
        if choice.syntax == "pipes":
            count = len(categories(self.locale, "integer"))
            plain = [key for key in keys if not pipes.is_interval(key)]
            fixed = any(not forms.is_positional(c) for c in self.source_choices)
            if len(plain) == len(keys) < count and not fixed:
                yield Problem("plural", f"{self.name} needs {count} plural forms.")
        elif choice.kind != "select":
            for name in self.missing_forms(choice, keys):
                yield Problem("plural", f'The plural form "{name}" is missing.')
            for key in sorted(keys) if choice.syntax == "icu" else ():
                if key not in CATEGORIES and not key.startswith("="):
                    yield Problem("syntax", f'"{key}" is not a plural category.')
        elif choice.syntax == "icu" and "other" not in keys and self.source_is_complete():
            yield Problem("syntax", f'The "other" branch of {choice.selector} is missing.')
        if self.target == (choice,) and _always_has_text(self.source):
            for key, branch in choice.variants:
                if _is_blank(branch):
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
        loose = _unpaired(self.source)
        for identity, code in _unpaired(self.target).items():
            if identity not in loose:
                yield Problem("tags", f"{code.data} has no partner, or is badly nested.")
        if not self.source_choices and not self.target_choices:
            have = Counter(identity for identity, _ in identified(self.target))
            for identity, code in identified(self.source):
                have[identity] -= 1
                if have[identity] < 0 and identity[0] == TAG and identity != "<br":
                    yield Problem("tags", f"{code.data} is missing.")

    def percent_problems(self) -> Iterator[Problem]:
        stray = Code("placeholder", "percent", "%")
        if stray in walk(self.target) and stray not in walk(self.source):
            runs = list(walk(self.source))
            if any(isinstance(run, str) and "%" in run for run in runs) and any(
                isinstance(run, Code) and run.type == "printf" for run in runs
            ):
                yield Problem("syntax", "A percent sign must be written %% here.")
