"""The attributes that name a file's languages."""

from tabloc.model.locales import canonical, language, same_language


def declared(code: str | None) -> str | None:
    return canonical(code.strip()) if code and code.strip() else None


def stands_for(code: str | None, locale: str) -> bool:
    """Whether a file that says `code` needs no change to name `locale`, as de_DE does for de."""
    own, locale = declared(code), canonical(locale)
    if own is None:
        return False
    return own == locale or (locale == language(own) and same_language(own, locale))


def is_foreign(own: str | None, locale: str) -> bool:
    return own is not None and not same_language(own, canonical(locale))
