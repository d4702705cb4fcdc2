import pytest

from tabloc.errors import TablocError
from tabloc.model import locales


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("pt_br", "pt-BR"),
        ("sr@latin", "sr-Latn"),
        ("sr_RS.UTF-8@latin", "sr-Latn-RS"),
        ("pt-rBR", "pt-BR"),
        ("b+sr+Latn", "sr-Latn"),
        ("b+es+419", "es-419"),
        ("de_DE.UTF-8", "de-DE"),
        ("de_DE@euro", "de-DE"),
        ("iw", "he"),
        (" ZH_hant_tw ", "zh-Hant-TW"),
        ("zh-CHS", "zh-Hans"),
        ("ro-RO", "ro-RO"),
        ("ca@valencia", "ca-valencia"),
        ("en-x-ab", "en-x-ab"),
        ("", ""),
    ],
)
def test_canonical(code, expected):
    assert locales.canonical(code) == expected
    assert locales.canonical(expected) == expected


@pytest.mark.parametrize("code", ["de", "pt_BR", "zh-Hans", "fil", "es-419", "tl", "de_formal"])
def test_locales_are_recognised(code):
    assert locales.is_locale(code)


@pytest.mark.parametrize(
    "code", ["app", "messages", "min", "src", "", "js", "de-backup", "my-app", "de.json", "en-UX"]
)
def test_other_words_are_not_locales(code):
    assert not locales.is_locale(code)


def test_checked_names_the_code_and_suggests_one():
    assert locales.checked("pt_br") == "pt-BR"
    assert locales.checked("tlh") == "tlh"
    with pytest.raises(TablocError, match=r'"German".*Did you mean de\?'):
        locales.checked("German")
    for code in ("xx", "", "de/../x", "de-"):
        with pytest.raises(TablocError):
            locales.checked(code)


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("de", "de-DE", True),
        ("zh-CN", "zh-Hans", True),
        ("zh_TW", "zh-Hant", True),
        ("no", "nb", True),
        ("pt-BR", "pt-PT", False),
        ("zh-Hans", "zh-Hant", False),
        ("zh", "zh-TW", False),
        ("sr", "sr@latin", False),
        ("nb", "nn", False),
    ],
)
def test_same_language(a, b, same):
    assert locales.same_language(a, b) is same
    assert locales.same_language(b, a) is same


def test_names():
    assert locales.locale_name("pt_br") == "Portuguese (Brazil)"
    assert locales.locale_name("qqq") == "qqq"
    assert locales.locale_by_name("deutsch") == "de"
    assert locales.locale_by_name("Simplified Chinese") == "zh-Hans"
    assert locales.locale_by_name("Comment") is None
    assert locales.locale_by_name("German (draft)") is None


def test_every_common_locale_is_found_by_its_name():
    for code in locales.common_locales():
        assert locales.locale_by_name(locales.locale_name(code)) == code


def test_scripts_and_direction():
    assert [locales.script(code) for code in ("de", "ru", "zh-HK")] == ["Latn", "Cyrl", "Hant"]
    assert all(map(locales.is_rtl, ("ar", "he", "fa", "ur", "ckb", "dv", "pa-PK")))
    assert not any(map(locales.is_rtl, ("de", "ku", "pa", "ar-Latn")))
