"""Checks that numbers, links, e-mail addresses and keyboard shortcuts are kept."""

import re
from unicodedata import decimal

from tabloc.checks.base import Flaw, Form, Translation
from tabloc.formats.accelerators import accelerator_keys, with_accelerator
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.figures import is_figure, offers
from tabloc.model.locales import locale_name
from tabloc.model.runs import Choice, Code, Runs, plain_text, walk

_has_digit = re.compile(r"\d").search
_DIGITS = re.compile(r"\d+")
_NUMBER = lazy_pattern(r"\d+(?:[.,٫٬]\d+|['’ \xa0\u202f\u2009]\d{3}(?!\d))*")
# A language may write these another way: 3 PM as 15:00, 50,000 as 5万, 1.5 billion as 15亿.
_is_converted = lazy_pattern(
    r"(?i)\d ?(?:[ap]\.?m\b|[mb]illion|[kmb]\b|mile|inch|feet|pound|°F)|\d ?[万萬億亿千만억]"
).search
_LARGEST_IN_WORDS = 12
_ROUND_IN_WORDS = {"24", "100", "1000"}


def _plain_digits(number: str) -> str:
    return "".join(str(decimal(sign)) for sign in number if sign.isdecimal()).lstrip("0") or "0"


def numbers(form: Form) -> Flaw | None:
    """Any script's digits, and any separators, will do. Small numbers may become words."""
    source, target = form.source, form.target
    if not _has_digit(source):
        return None
    found = set(map(_plain_digits, _NUMBER.findall(target) + _DIGITS.findall(target)))
    unexplained = found - set(map(_plain_digits, _NUMBER.findall(source) + _DIGITS.findall(source)))
    for number in _NUMBER.findall(source):
        digits = _plain_digits(number)
        if digits in found or found.issuperset(map(_plain_digits, _DIGITS.findall(number))):
            continue
        is_small = number.isdecimal() and len(digits) < 3 and int(digits) <= _LARGEST_IN_WORDS
        may_be_word = is_small or digits in _ROUND_IN_WORDS
        if unexplained or not may_be_word:
            if _is_converted(f"{source}\n{target}"):
                return None
            return Flaw(f"The number {number} is not in the translation.")
    return None


def figure(text: Translation) -> Flaw | None:
    source = text.block.source
    if text.target != source or text.confirmed or text.by_machine or not is_figure(text.block):
        return None
    offered = offers(source, text.source_language.locale, text.language.locale)
    spellings = [plain_text(offer.runs).strip() for offer in offered if offer.runs != source]
    if not spellings:
        return None
    doubt = ", depending on what it means" if offered[0].read_as else ""
    name = locale_name(text.language.locale)
    return Flaw(f"{name} writes this as {' or '.join(spellings)}{doubt}.")


def _addresses(runs: Runs, *, mail: bool) -> list[str]:
    found = []
    for run in runs:
        if isinstance(run, Code):
            if run.type == "url" and ("@" in run.data and "/" not in run.data) == mail:
                found.append(run.data)
        elif isinstance(run, Choice):
            found += (url for _, variant in run.variants for url in _addresses(variant, mail=mail))
    return found


def _host(url: str) -> list[str]:
    """Its last two labels: a link to the same site's page in another language is right."""
    return url.split("://")[-1].split("/")[0].lower().split(".")[-2:]


def _all_text(runs: Runs) -> str:
    return "".join(r if isinstance(r, str) else getattr(r, "data", "") for r in walk(runs)).lower()


def urls(text: Translation) -> Flaw | None:
    for url in _addresses(text.block.source, mail=False):
        if ".".join(_host(url)) not in _all_text(text.target) and "example" not in url:
            return Flaw(f"The link {url} is not in the translation.")
    return None


def emails(text: Translation) -> Flaw | None:
    for address in _addresses(text.block.source, mail=True):
        written = _all_text(text.target)
        is_sample = re.search(r"example|domain|company|your", address) and "@" in written
        if address.lower() not in written and not is_sample:
            return Flaw(f"The address {address} is not in the translation.")
    return None


def accelerator(form: Form) -> Flaw | None:
    if "&" not in form.source or len(accelerator_keys((form.source,))) != 1:
        return None
    # In a long text, or an address's query, an ampersand is no shortcut.
    if len(form.source) > 60 or "=" in form.source:
        return None
    count = len(accelerator_keys((form.target,)))
    if count == 1:
        return None
    state = "is marked more than once" if count else "is missing"
    (fixed,) = with_accelerator((form.source,), (form.target,))
    return Flaw(f"The keyboard shortcut (&) {state}.", str(fixed))
