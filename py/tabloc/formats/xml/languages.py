"""The attributes that name a file's languages."""

from tabloc.formats.language_codes import locale_named
from tabloc.model.locales import canonical, language, same_language


def declared(code: str | None) -> str | None:
    return locale_named(code) if code and code.strip() else None


def stands_for(own: str | None, locale: str) -> bool:
    """Whether a file that declares `own` needs no change to name `locale`, as de_DE does for de."""
    locale = canonical(locale)
    if own is None:
        return False
    return own == locale or (locale == language(own) and same_language(own, locale))


def is_foreign(own: str | None, locale: str) -> bool:
    return own is not None and not same_language(own, canonical(locale))
