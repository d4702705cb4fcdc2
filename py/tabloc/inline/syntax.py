"""A syntax: what a string means to the program that loads it. `syntaxes/` has one for each."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Self

from tabloc.inline.kinds import Tokens
from tabloc.inline.plurals import categories
from tabloc.inline.strings import Grammar, detect, is_icu
from tabloc.inline.tokens import scan
from tabloc.model.runs import Code, Runs

KEYED = "keyed"
"""The container of formats that are trees of keys, such as JSON and YAML."""
NO_TOKENS = Tokens(0)


class Syntax:
    """The defaults suit a library that has placeholders and nothing else."""

    name: str
    """As in `tabloc.toml`."""
    label: str

    tokens = NO_TOKENS
    """The library's own placeholders and markup."""
    borrowed = Tokens.ICU | Tokens.PRINTF
    """What apps often fill in themselves. It counts only in a text whose source has it."""
    unescapable = NO_TOKENS
    """Placeholders that are filled in wherever they stand, and cannot be written as words."""
    numbers_arguments = False
    """Whether `%s … %s` may become `%2$s … %1$s`."""
    skips_arguments = False
    """Whether `%3$s` is still found if `%2$s` is left out, which in C it is not."""
    ignores_unused_names = False
    """Whether a text is known to be shown all the same if it leaves out a named argument."""
    needs_every_argument = False
    """Whether a text that leaves one out is rejected, or gets the others in the wrong places."""
    indexes_in_brackets = False
    """Whether `%[2]s` may be the second argument, as in Go."""
    passes_over_numbered_tags = False
    """Whether `<3>…</3>` shows its words, even if there is no such component."""
    spaced_arguments: tuple[str, ...] = ()
    """The printf conversions that are still filled in after a space, as in `% d`."""
    maps_tags = False
    """Whether the program supplies a component for every tag, even `<b>`."""
    falls_back_to_other = False
    """Whether `other` is shown for a plural category that has no form."""
    needs_plural_rules = False
    """Whether it tells only 1 from the rest, unless the app brings a rule for the language."""
    zero_is_exact = False
    """Whether `zero` is shown for 0 in every language."""
    picks_by_number = False
    """Whether `zero`, `one` and `two` are for just 0, 1 and 2, and `other` for all the rest."""
    count_names: tuple[str, ...] = ()
    """The placeholders that every plural is given for its number."""
    needs_other = False
    """Whether a plural must have `other` even where no whole number takes it."""

    form_separator = ""
    """What a plural form cannot hold, because it parts the forms and has no escape."""
    needs_every_form = False
    """Whether a plural with too few forms between its pipes fails, or shows a wrong one."""
    lists_are_plurals = False
    """Whether a list of strings is one plural, with its forms by position."""
    exact_is_category = False
    """Whether `=1` is only another name for `one`."""
    plural_advice = ""
    """Where the app can set its own plural rule: how to, if its default rule is too coarse."""

    tries_base_language = True
    """Whether a text that es-MX lacks is looked for in es, before the source language."""
    parts_at_underscore = True
    """Whether it knows es for the base of a language that is spelled `es_MX`."""

    found_in: tuple[str, ...] = (KEYED,)
    """The containers in which it is looked for."""
    manifests: Mapping[str, str] = MappingProxyType({})
    """By file name, a pattern that shows that a project uses it."""
    dialect_of = ""
    """The syntax from which only a manifest can tell it apart."""
    sign = ""
    """A pattern that shows it in a file's strings, which are joined by lines."""

    def signs_in(self, text: str) -> int:
        return len(re.findall(self.sign, text)) if self.sign else 0

    def for_file(self, text: str) -> Self:
        """With the options that the file's strings show to be set."""
        return self

    def grammar(self, source: str, usual: Tokens) -> Grammar:
        """For a text and its translations. `usual` is what its format may hold at all."""
        return detect(source, self.tokens | self.borrowed_by(source))

    def borrowed_by(self, source: str) -> Tokens:
        if not _may_borrow(source):
            return NO_TOKENS
        shown = NO_TOKENS
        for token in self.borrowed:
            if is_icu(source) if token is Tokens.ICU else _has_token(source, token):
                shown |= token
        return shown

    def is_comment(self, key: str) -> bool:
        """Whether a key holds a remark for translators, and no message."""
        return False

    def always_given(self, key: str) -> tuple[str, ...]:
        """The named arguments that the framework itself passes to this key."""
        return ()

    def form_order(self, locale: str, source_count: int) -> tuple[str, ...]:
        """Of forms that are picked by position: a category or `=N` for each."""
        return categories(locale, "integer")

    def whole_number_forms(self, locale: str) -> tuple[str, ...]:
        """The categories that a plural has a place for, where it counts only whole numbers."""
        return categories(locale, "integer")

    def has_zero_first(self, count: int) -> bool:
        """Whether the first of this many forms in a source is for 0."""
        return False

    def tidied(self, runs: Runs) -> Runs:
        """A machine's translation in the shape that people give one."""
        return runs


_may_borrow = re.compile(r"[%{$]|__").search


def _has_token(text: str, token: Tokens) -> bool:
    codes = (run for run in scan(text, token.value) if isinstance(run, Code))
    return any(code.type not in ("url", "percent") for code in codes)
