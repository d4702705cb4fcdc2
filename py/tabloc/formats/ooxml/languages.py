"""How Office names a language."""

EAST_ASIAN_SCRIPTS = {"Jpan", "Kore", "Hans", "Hant"}
COMPLEX_SCRIPTS = {
    *("Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Sinh", "Deva", "Beng"),
    *("Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym"),
}

_TAGS = {"zh": "zh-CN", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "ja": "ja-JP", "ko": "ko-KR"}


def office_tag(locale: str) -> str:
    return _TAGS.get(locale, locale)
