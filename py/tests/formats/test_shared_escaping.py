"""Any text can be written into any format, and comes back the same."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tabloc.formats.base import Output, Shape
from tabloc.inline.prose import is_prose
from tests.formats.translating import (
    each_case,
    is_plain,
    new_errors,
    pseudo_outputs,
    read_back,
    with_text,
)

AWKWARD = {
    "quotes": 'say "hello" and "',
    "quoted": '"all of it"',
    "apostrophes": "'tis l'été, isn''t it'",
    "backslashes": "back\\slash \\n \\u0041 \\\\ end\\",
    "markup": "fish & chips <b>bold</b> a < b > c &amp; &#65;",
    "section-end": "one ]]> two <![CDATA[ three --> four <!-- five */ six",
    "percent": "100% sure, 50 %",
    "braces": "open { and close } and }{",
    "at-first": "@home again",
    "question-first": "?what now",
    "colon-and-hash": "key: value # no comment = x; y, z",
    "hash-first": "# no heading",
    "dash-first": "- no list",
    "number-first": "1. no list",
    "punctuation": "*stars* _lines_ `ticks` [square](round) a|b ~~x~~ !bang $5",
    "keyword": "null",
    "edge-spaces": "  both edges  ",
    "inner-spaces": "two  spaces\tand a tab",
    "newline": "first line\nsecond line",
    "blank-line": "first line\n\n  second line\n",
    "syntax-after-newline": "first\n# second\n[third]\n*fourth\n.fifth = x\n---\nlast",
    "carriage-return": "first\rsecond\r\nthird",
    "separators": "no\u00a0break, line\u2028separator, next\u0085line",
    "emoji": "family 👨‍👩‍👧 and 𝒳",
    "right-to-left": "\u200fمرحبا بالعالم שלום",
}

GENERATED = st.lists(
    st.sampled_from([*"\"'\\&<>%@?:#={}[]()*_`|!$;,.-+/~ \n\t", "]]>", "word", "n", "u", "1"])
    | st.characters(categories=["L", "M", "N", "P", "S", "Zs"]),
    max_size=12,
).map("".join)


def assert_survives(case, document, targets):
    """Written afresh, and over an earlier translation. Answers the files."""
    earlier = pseudo_outputs(document, "de")
    outputs = earlier | {key: Output(runs) for key, runs in targets.items()}
    files = [document.write("de", outputs).data]
    if document.shape is not Shape.KEYLESS:
        files.append(document.write("de", outputs, document.write("de", earlier).data).data)
    for data in files:
        found = read_back(case, document, data, "de")
        for key, runs in targets.items():
            assert key in found
            assert case.normalise(case.text_of(found[key])) == case.normalise(case.text_of(runs))
    return files


def in_plain_blocks(document, text):
    targets = {block.id: (text,) for block in document.blocks if is_plain(block.source)}
    assert len(targets) >= 2
    return targets


@pytest.mark.parametrize("value", AWKWARD)
@each_case()
def test_an_awkward_value_comes_back(case, value):
    document = case.document()
    text = AWKWARD[value]
    for data in set(assert_survives(case, document, in_plain_blocks(document, text))):
        assert new_errors(case, document.data, data) == []
        if case.texts:
            assert case.normalise(text) in map(case.normalise, case.texts(data))


@each_case()
def test_awkward_text_comes_back_between_codes_and_in_plural_forms(case):
    for name in case.fixtures:
        document = case.document(name)
        outputs = pseudo_outputs(document, "de")
        targets = {
            block.id: with_text(outputs[block.id].runs, made_awkward)
            for block in document.blocks
            if is_prose(block.source)
        }
        for data in set(assert_survives(case, document, targets)):
            assert new_errors(case, document.data, data) == []


def made_awkward(text):
    """After the first letter, where no code or edge space is near."""
    at = next((index + 1 for index, letter in enumerate(text) if letter.isalpha()), None)
    return text if at is None else f'{text[:at]} "it\'s" \\ & a < b ]]> c: #d é{text[at:]}'


@each_case()
@settings(
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(before=GENERATED, after=GENERATED)
def test_generated_text_comes_back(case, before, after):
    document = case.document()
    assert_survives(case, document, in_plain_blocks(document, f"{before}some words{after}"))
