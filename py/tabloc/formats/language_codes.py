"""How a file names a language inside itself: by the code that the user gave it, if any."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from tabloc.model.locales import canonical, is_locale

_CODES: ContextVar[Mapping[str, str]] = ContextVar("language codes")


@contextmanager
def language_codes(codes: Mapping[str, str]) -> Iterator[None]:
    """By locale. One whose code is "" has its usual code, and is a language however rare."""
    token = _CODES.set(codes)
    try:
        yield
    finally:
        _CODES.reset(token)


def _listed(code: str) -> str:
    codes, wanted = _CODES.get({}), canonical(code)
    coded = (locale for locale, own in codes.items() if own and canonical(own) == wanted)
    return next(coded, wanted if wanted in codes else "")


def names_language(code: str) -> bool:
    return is_locale(code) or bool(_listed(code))


def locale_named(code: str) -> str:
    """For a code as a file has it; never for a locale, which may be another language's code."""
    return _listed(code) or canonical(code)


def code_for(locale: str) -> str:
    return _CODES.get({}).get(locale) or locale
