import pytest
from babel import Locale

from tabloc.inline.plurals import categories, category, is_single_number, samples


@pytest.mark.parametrize(
    ("locale", "cldr", "integer"),
    [
        ("pl", "one few many other", "one few many"),
        ("ru-RU", "one few many other", "one few many"),
        ("cs", "one few many other", "one few other"),
        ("fr", "one many other", "one other"),
        ("ja", "other", "other"),
        ("nb", "one other", "one other"),
        ("ar", "zero one two few many other", "zero one two few many other"),
        ("la", "one other", "one other"),
        ("qqq", "one other", "one other"),
    ],
)
def test_categories(locale, cldr, integer):
    assert categories(locale) == tuple(cldr.split())
    assert categories(locale, "integer") == tuple(integer.split())


@pytest.mark.parametrize("code", ["ar", "cy", "en", "fr", "lv", "pl", "pt", "pt_PT", "ro", "sl"])
def test_category_agrees_with_babel(code):
    locale = Locale.parse(code)
    for n in (*range(1130), 21_001, 1_000_000, 1_000_002):
        assert category(code, n) == locale.plural_form(n)
        assert category(code, n, ordinal=True) == locale.ordinal_form(n)


def test_samples():
    assert samples("pl", "few") == ("2", "3", "4", "22")
    assert samples("pl", "other") == ("1.5", "2.5")
    assert samples("fr", "many")[0] == "1000000"


def test_single_numbers():
    assert is_single_number("ar", "two")
    assert is_single_number("de", "one")
    assert not is_single_number("ru", "one")
    assert not is_single_number("fr", "one")
    assert not is_single_number("en", "one", ordinal=True)
