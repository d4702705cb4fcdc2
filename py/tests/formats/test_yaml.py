import random

import pytest
import yaml

from tabloc.errors import FormatError
from tabloc.inline.prose import is_prose
from tests.formats.case import FIXTURES
from tests.formats.cases.yaml_messages import load
from tests.formats.keyed_steps import check_random_merges, found, plural, read, sources, write

RAILS = """\
en:
  date:
    day_names: [Sunday, Monday]
    formats:
      long: "%B %d, %Y"
    order:
    - year
    - :month
  number:
    format:
      format: "%n %u"
      round_mode: default
      separator: "."
      significant: false
  title: Welcome
"""


@pytest.fixture
def anchors():
    return read("en.yml", (FIXTURES / "yaml" / "anchors.yml").read_text(encoding="utf-8"))


def test_settings_are_not_prose_and_stay_in_a_generated_file():
    document = read("en.yml", RAILS)
    prose = [block.id for block in document.blocks if is_prose(block.source)]
    assert prose == ["date.day_names.0", "date.day_names.1", "title"]
    expected = RAILS.replace("en:", "de:").replace("Monday", "Montag")
    assert write(document, {"date.day_names.1": "Montag"}) + "  title: Welcome\n" == expected
    merged = write(document, {"date.day_names.1": "Montag"}, "de:\n  title: Hallo\n")
    assert load(merged)["de"]["date"] == load(expected)["de"]["date"]


def test_the_root_key_names_the_language():
    document = read("en.yml", "en:\n  title: Welcome\n")
    assert document.source_locale == "en"
    assert write(document, {"title": "Hei"}, locale="no") == '"no":\n  title: Hei\n'
    assert write(document, {}) == "de: {}\n"
    assert found(document, "de-DE:\n  title: Hallo\n") == {"title": "Hallo"}
    assert found(document, "fr:\n  title: Salut\n") == {}
    assert sources(read("site.yml", "nav:\n  home: Home\n")) == {"nav.home": "Home"}


@pytest.mark.parametrize("existing", ["", "---\n", "de:", "de: {}\n", "# Ours.", "en:\n  title: x"])
def test_a_file_that_is_nearly_empty_is_filled(existing):
    text = write(read("en.yml", "en:\n  title: Welcome\n"), {"title": "Hallo"}, existing)
    assert load(text) == {"de": {"title": "Hallo"}}
    assert ("# Ours." in text) == ("# Ours." in existing)


def test_keys_keep_their_type_and_answers_are_words():
    document = read("en.yml", 'en:\n  "no": No\n  404: Not found\n  shown: yes\n')
    assert sources(document) == {"no": "No", "404": "Not found"}
    text = write(document, {"no": "No", "404": "1,000"}, "de:\n  old: Alt\n")
    assert yaml.safe_load(text) == {"de": {"no": "No", 404: "1,000", "old": "Alt"}}


def test_new_entries_take_the_files_style():
    document = read("en.yml", "en:\n  a: Aa\n  b:\n    c: Cc\n  d: Dd\n")
    existing = "de:\n    # Ours.\n    a: 'A' # Kurz.\n\n    d: 'D'"
    assert write(document, {"b.c": "C"}, existing) == (
        "de:\n    # Ours.\n    a: 'A' # Kurz.\n    b:\n        c: 'C'\n\n    d: 'D'"
    )


def test_comments_are_notes():
    document = read("en.yml", "# Licence.\na: Open\n# A verb.\nb: Shut # Short.\nc: Lock\n")
    assert [block.note for block in document.blocks] == ["", "A verb.\nShort.", ""]


def test_block_scalars_keep_their_style():
    document = read("en.yml", "a: |\n    One\n\nb: >-\n  Two\n  more\nc: |+\n  Three\n\nd: Four\n")
    targets = {"a": "Eins\nzwei\n", "b": "Zwei\nmehr", "c": "Drei\n\n", "d": "Vier"}
    text = write(document, targets)
    assert text.startswith("a: |\n    Eins\n    zwei\n\nb: >-\n  Zwei\n\n  mehr\n")
    assert load(text) == targets


def test_an_anchored_text_is_translated_once(anchors):
    assert list(sources(anchors)) == ["buttons.save", "buttons.cancel", "bar.cancel"]
    targets = {"buttons.save": "Sichern", "buttons.cancel": "Abbruch", "bar.cancel": "Gehen"}
    buttons = {"save": "Sichern", "cancel": "Abbruch"}
    expected = {"buttons": buttons, "bar": buttons | {"cancel": "Gehen"}}
    expected |= {"terrace": buttons, "again": "Sichern"}
    assert "terrace: *buttons" in write(anchors, targets)
    assert load(write(anchors, targets)) == {"de": expected}
    assert load(write(anchors, targets, "de:\n  again: Sichern\n")) == {"de": expected}


def test_leaving_texts_out_breaks_no_alias_and_uncovers_no_merged_text(anchors):
    document = read("en.yml", "a: &a {x: Xx}\nb:\n  <<: *a\n  x: Own\n  z: Zz\n")
    assert load(write(document, {"a.x": "X", "b.z": "Z"}))["b"] == {"x": "Own", "z": "Z"}
    assert load(write(anchors, {}))["de"]["again"] == "Save the order"


def test_aliases_in_a_translation_are_read_and_never_written_through():
    document = read("en.yml", "a: {x: Xx}\nb: {x: Xx}\nc: {x: Xx}\n")
    existing = "a: &a\n  x: Eins\n  own: Eigen\nb: *a\nc:\n  <<: *a\n"
    assert found(document, existing) == dict.fromkeys(["a.x", "b.x", "c.x"], "Eins")
    assert write(document, found(document, existing), existing) == existing
    written = load(write(document, {"b.x": "Zwei", "c.x": "Drei"}, existing))
    assert [group["x"] for group in written.values()] == ["Eins", "Zwei", "Drei"]
    assert all(group["own"] == "Eigen" for group in written.values())


def test_a_text_becomes_a_plural_map_and_back():
    document = read("en.yml", "cups: Cups\nend: End\n")
    text = write(document, {"cups": plural(one="Tasse", other="Tassen")})
    assert text == "cups:\n  one: Tasse\n  other: Tassen\n"
    assert write(document, {"cups": "Tassen"}, text) == "cups: Tassen\n"


def test_a_file_of_many_languages_is_written_in_place():
    source = "en:\n  a: Aa\nfr:\n  a: Ah\n"
    assert write(read("all.yml", source), {"a": "A"}) == source + "de:\n  a: A\n"


def test_tabs_tags_and_escapes_are_read():
    text = (
        "a:\t\"Smile \\ud83d\\ude00\"\t# Why.\nb: ! 'Old style'\nc: !ruby/regexp /x/\nd: A\ttab\t\n"
    )
    assert sources(read("en.yml", text)) == {"a": "Smile 😀", "b": "Old style", "d": "A\ttab"}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: x\nb: c: d\n", 2, "not allowed"),
        ("a:\n\tb: x\n", 2, "indented with a tab"),
        ("a: x\nb: &b [*b]\n", 2, "alias"),
        ("a: x\n---\nb: y\n", 3, "second document"),
        ('a: x\nb: "\\U99999999"\n', 2, "escape"),
        ("\u2028a: x\n", 1, "YAML 1.1"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(text, line, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        read("en.yml", text)
    assert refusal.value.line == line


def test_merges_into_any_layout():
    rng = random.Random(1)

    def dump(value, locale):
        text = yaml.safe_dump(
            {locale: value},
            sort_keys=False,
            indent=rng.choice([2, 4]),
            width=rng.choice([20, 80]),
            default_flow_style=rng.choice([False, False, None, True]),
            default_style=rng.choice([None, None, '"', "|", ">"]),
            line_break=rng.choice(["\n", "\r\n"]),
        )
        return rng.choice([text, text.rstrip()])

    for _ in range(120):
        check_random_merges(rng, "en.yml", dump, lambda text: next(iter(load(text).values())))
