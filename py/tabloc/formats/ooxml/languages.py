"""How Office names a language."""

_TAGS = {"zh": "zh-CN", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW", "ja": "ja-JP", "ko": "ko-KR"}


def office_tag(locale: str) -> str:
    return _TAGS.get(locale, locale)
