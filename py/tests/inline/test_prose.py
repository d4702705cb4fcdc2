import pytest

from tabloc.inline.prose import has_text, is_prose
from tabloc.inline.strings import detect, parse


@pytest.mark.parametrize(
    "text",
    [
        *("OK", "Add", "Hmm", "May", "add", "and/or", "N/A", "日本語", "e.g.", "%d km", "{a}/day"),
        *("%B %d at %H:%M", "See https://example.com", "{n, plural, other {# files}}", "#hashtag"),
    ],
)
def test_prose(text):
    assert is_prose(parse(text, detect(text)))


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "42", "…", "%s: %d", "{a} / {b}", "$t(key)", "@:a.b", "<br/>", "@string/name"),
        *("https://example.com/a", "https://example.com/{id}/edit", "me@example.com", "/usr/bin"),
        *("img/logo.png", "#ff00aa", "v1.2.3", "1.0.0-beta", "12px", "#,##0.00", "yyyy-MM-dd"),
        *(
            "MMM d, yyyy",
            "h:mm a",
            ":day",
            "%Y-%m-%dT%H:%M:%SZ",
            "%-d %b",
            "{n, plural, other {#}}",
        ),
    ],
)
def test_not_prose(text):
    assert not is_prose(parse(text, detect(text)))


def test_has_text():
    assert has_text(("42",))
    assert not has_text(parse("<b> </b>", detect("")))
