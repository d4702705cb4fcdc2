"""Every check, in the order in which its findings are shown."""

from collections.abc import Callable

from tabloc.checks import (
    address,
    characters,
    codes,
    embedded,
    limits,
    punctuation,
    spacing,
    terms,
    values,
    wording,
)
from tabloc.checks.answers.signs import NO_TRANSLATION, no_translation
from tabloc.checks.base import Check, Flaw, Form, Severity, Translation
from tabloc.checks.consistency import INCONSISTENT
from tabloc.checks.matches import UNLIKE_MEMORY
from tabloc.checks.opinions import REVIEW
from tabloc.checks.overflow import OVERFLOW, overflow

REVISION = 8
"""Raise it when a check's verdicts change, so that stored findings are worked out again."""

MALFORMED_SOURCE = "source"

_CODES = ("syntax", "placeholders", "tags")
_NOT_A_TRANSLATION = (NO_TRANSLATION, "unchanged", "wrong-script", "length-ratio")

_WholeCheck = Callable[[Translation], Flaw | None]
_FormCheck = Callable[[Form], Flaw | None]


def _error(name: str, title: str, find: _WholeCheck | None = None, *unless: str) -> Check:
    return Check(name, title, Severity.ERROR, on_text=find, unless=unless)


def _whole(name: str, title: str, find: _WholeCheck | None, *unless: str) -> Check:
    return Check(name, title, Severity.WARNING, on_text=find, unless=unless)


def _form(name: str, title: str, find: _FormCheck, *unless: str) -> Check:
    return Check(name, title, Severity.WARNING, on_form=find, unless=unless)


def _detail(name: str, title: str, find: _FormCheck, *unless: str) -> Check:
    return _form(name, title, find, "syntax", *_NOT_A_TRANSLATION, *unless)


_BUILT_IN = (
    _error("empty", "Empty translation"),
    _error("syntax", "Message syntax"),
    _error("placeholders", "Placeholders"),
    _error("tags", "Tags"),
    _error("plurals", "Plural forms"),
    _error("unclosed", "Unclosed placeholder", codes.unclosed_placeholder, *_CODES),
    _error("empty-branch", "Empty branch", codes.empty_branch, *_CODES),
    _error(MALFORMED_SOURCE, "Malformed source"),
    _error("file-filter", "File filter", embedded.file_filter),
    _error("max-length", "Length limit", limits.max_length),
    _error("forbidden-term", "Forbidden term", terms.forbidden_term),
    _error(NO_TRANSLATION, "Answer that is no translation", no_translation),
    _whole("unchanged", "Not translated", wording.unchanged, NO_TRANSLATION),
    _form("garbled", "Wrong encoding", characters.garbled),
    _form(
        "wrong-script", "Wrong script", wording.wrong_script, NO_TRANSLATION, "unchanged", "garbled"
    ),
    _form("length-ratio", "Far shorter or longer", wording.length_ratio, "syntax", NO_TRANSLATION),
    _whole("required-term", "Required term", terms.required_term, *_NOT_A_TRANSLATION),
    _whole("kept-term", "Term not to be translated", terms.kept_term),
    _detail("numbers", "Numbers", values.numbers, *_CODES),
    Check("figure", "Figure or date not respelled", on_text=values.figure, needs_words=False),
    _whole("markup", "Changed markup", codes.changed_markup, *_CODES),
    _whole("outdated", "Translates an older source", codes.outdated),
    _whole("spare-plurals", "Plural forms that may do", codes.missing_spare_forms, "plurals"),
    _whole("notation", "Code, link or option", embedded.changed_notation, *_CODES, "file-filter"),
    Check("linked-key", "Linked key", on_text=embedded.linked_key, needs_words=False),
    _whole("urls", "Links", values.urls, *_CODES, "notation"),
    _whole("emails", "E-mail addresses", values.emails, *_CODES),
    _detail("accelerator", "Keyboard shortcut", values.accelerator),
    _whole("same-plurals", "Identical plural forms", wording.same_plurals, "plurals"),
    _whole("line-length", "Subtitle line length", limits.line_length, "length-ratio"),
    _whole("reading-speed", "Subtitle reading speed", limits.reading_speed, "length-ratio"),
    _whole(OVERFLOW, "Overflows its box", overflow, *_CODES),
    _detail("stray-escape", "Stray escape", characters.stray_escape),
    _detail("invisible", "Invisible character", characters.invisible, "garbled"),
    _detail("open-direction", "Unclosed direction mark", characters.open_direction),
    _detail("look-alikes", "Latin letter in a Cyrillic word", characters.look_alikes),
    _detail("added-quotes", "Added quotation marks", punctuation.added_quotes),
    _detail("brackets", "Brackets", punctuation.brackets, *_CODES),
    _detail("quotes", "Quotation marks", punctuation.quotes, *_CODES, "garbled"),
    _detail("double-punctuation", "Doubled punctuation", punctuation.double_punctuation),
    _detail(
        "end-punctuation",
        "End punctuation",
        punctuation.end_punctuation,
        *_CODES,
        "double-punctuation",
        "stray-escape",
    ),
    _detail("local-punctuation", "Foreign punctuation", punctuation.local_punctuation),
    _detail("spanish-opening", "Spanish ¿ and ¡", punctuation.spanish_opening),
    _detail("french-spacing", "French spacing", spacing.french_spacing, *_CODES),
    _detail("leading-space", "Space at the start", spacing.leading_space, *_CODES),
    _detail("trailing-space", "Space at the end", spacing.trailing_space, *_CODES),
    _detail("double-space", "Double space", spacing.double_space, *_CODES, "empty-branch"),
    _detail("space-before", "Space before punctuation", spacing.space_before_punctuation, *_CODES),
    _detail("space-after", "No space after punctuation", spacing.space_after_punctuation),
    _detail("crowded", "Placeholders run together", spacing.crowded_placeholders, *_CODES),
    _detail("paragraphs", "Paragraphs", spacing.paragraphs, "stray-escape"),
    _detail("repeated-word", "Repeated word", wording.repeated_word, *_CODES),
    _detail("initial-capital", "Capital at the start", wording.initial_capital, *_CODES),
    _whole("address", "Form of address", address.other_address, *_NOT_A_TRANSLATION),
    _whole(INCONSISTENT, "Inconsistent translation", None),
    _whole(UNLIKE_MEMORY, "Differs from a 100% match", None),
)

CHECKS: dict[str, Check] = {check.id: check for check in _BUILT_IN}
"""By id. One with no function is reported by the validator, or by looking beyond one text."""


def title_of(check_id: str) -> str:
    """A stored finding may come from a check that is no longer installed."""
    if check_id.startswith(REVIEW) and check_id not in CHECKS:
        return f"Review: {check_id.removeprefix(REVIEW)}"
    return CHECKS[check_id].title if check_id in CHECKS else check_id
