import json
import random
import re
from pathlib import Path

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions, Shape
from tabloc.formats.registry import read_document
from tabloc.inline.strings import GENERAL, parse
from tabloc.model.runs import Choice, Code
from tests.formats.independent import run_consumer
from tests.formats.keyed_steps import (
    check_random_merges,
    found,
    plural,
    pseudo_targets,
    read,
    sources,
    write,
)

PACKAGES = Path(__file__).resolve().parents[3] / "static" / "package.json"


def document_of(value, name="en.json"):
    return read(name, json.dumps(value, indent=2))


def in_node(script, text):
    """Answers what `script` returns, given `require` and the parsed `messages`."""
    program = f"""
        const require = (await import("node:module")).createRequire({json.dumps(str(PACKAGES))});
        const load = (name) => import(require.resolve(name));
        const messages = JSON.parse(require("node:fs").readFileSync("messages.json", "utf8"));
        console.log(JSON.stringify(await (async () => {{ {script} }})()));
    """
    files = {"run.mjs": program.encode(), "messages.json": text.encode()}
    result = run_consumer(["node", "run.mjs"], files)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_ids_read_naturally_and_never_collide():
    members = [("a.b", "Flat"), ("a", {"b": "Nested", "c": ["First"]}), ("d.e", "Alone")]
    expected = {"a.b": "Nested", '["a.b"]': "Flat", "a.c.0": "First", "d.e": "Alone"}
    assert sources(document_of(dict(members))) == expected
    assert sources(document_of(dict(reversed(members)))) == expected


def test_a_key_and_its_plural_are_two_blocks():
    document = document_of({"cup": "Cups", "cup_one": "A cup", "cup_other": "{{count}} cups"})
    assert list(sources(document)) == ["cup", '["cup_other"]']


@pytest.mark.parametrize(
    "labels",
    [
        {"gender_male": "Male", "gender_other": "Other"},
        {"step_one": "First", "step_two": "Second", "step_other": "Something else"},
        {"kind": {"other": "Other"}},
        {"page": {"one": "First", "title": "Pages", "other": "Rest"}},
    ],
)
def test_labels_are_not_taken_for_plurals(labels):
    assert not any(isinstance(block.source[0], Choice) for block in document_of(labels).blocks)


def test_i18next_picks_the_written_forms():
    document = document_of(
        {
            "friend_male_zero": "No friend",
            "friend_male_one": "{{count}} friend",
            "friend_male_other": "{{count}} friends",
            "place_ordinal_one": "{{count}}st",
            "place_ordinal_two": "{{count}}nd",
            "place_ordinal_few": "{{count}}rd",
            "place_ordinal_other": "{{count}}th",
        }
    )
    targets = pseudo_targets(document, "pl")
    assert list(targets) == ["friend_male", "place_ordinal"]
    forms = [form for form, _ in targets["friend_male"][0].variants]
    targets["friend_male"] = plural(**{form: form for form in forms})
    script = """
        const i18next = require("i18next");
        await i18next.init({ lng: "pl", resources: { pl: { translation: messages } } });
        const friend = (count) => i18next.t("friend", { count, context: "male" });
        return [...[0, 1, 2, 5, 1.5].map(friend), i18next.t("place", { count: 2, ordinal: true })];
    """
    shown = in_node(script, write(document, targets, locale="pl"))
    assert shown == ["zero", "one", "few", "many", "other", "2ţĥ"]


def test_formatjs_reads_an_apostrophe_before_an_argument():
    document = document_of({"open": "Open {name}", "n": "{n, plural, one {# cup} other {# cups}}"})
    targets = pseudo_targets(document, "pl") | {"open": ("l'", document.blocks[0].source[1])}
    script = """
        const { parse } = await load("@formatjs/icu-messageformat-parser");
        const values = parse(messages.open).map((part) => part.value);
        return [values, Object.keys(parse(messages.n)[0].options)];
    """
    parsed = in_node(script, write(document, targets, locale="pl"))
    assert parsed == [["l'", "name"], ["one", "few", "many", "other"]]


@pytest.mark.parametrize(
    ("locale", "keys"),
    [("de", ["cup", "cup_plural"]), ("ru", ["cup_0", "cup_1", "cup_2"]), ("ja", ["cup_0"])],
)
def test_older_i18next_plurals_are_numbered(locale, keys):
    document = document_of({"cup": "{{count}} cup", "cup_plural": "{{count}} cups"})
    targets = pseudo_targets(document, locale)
    text = write(document, targets, locale=locale)
    assert list(json.loads(text)) == keys
    assert document.read_translation(text.encode(), locale)["cup"].runs == targets["cup"]


def test_a_target_may_be_plural_where_its_source_is_not():
    document = document_of({"cups": "Cups"})
    text = write(document, {"cups": plural(one="Tasse", other="Tassen")})
    assert json.loads(text) == {"cups_one": "Tasse", "cups_other": "Tassen"}
    assert found(document, text) == {"cups": "{n, plural, one {Tasse} other {Tassen}}"}


def test_an_old_label_beside_a_text_is_not_its_plural():
    existing = '{"gender": "Geschlecht", "gender_other": "Divers"}'
    assert found(document_of({"gender": "Gender"}), existing) == {"gender": "Geschlecht"}


def test_a_generated_file_keeps_settings_and_positions_and_leaves_out_the_rest():
    document = document_of(
        {
            "steps": ["First", "Second"],
            "untouched": ["Third"],
            "gone": {"text": "Text"},
            "rest": {"size": 3, "link": "https://example.com", "see": "$t(steps)", "text": "Text"},
        }
    )
    assert json.loads(write(document, {"steps.1": "Zweiter"})) == {
        "steps": ["First", "Zweiter"],
        "rest": {"size": 3, "link": "https://example.com", "see": "$t(steps)"},
    }


def test_new_entries_go_beside_their_neighbours_in_the_files_style():
    document = document_of({"a": "Aa", "b": "Bb", "c": {"d": "Dd"}, "e": "Ee"})
    existing = '{\r\n\t// Ours.\r\n\t"old":"Alt",\r\n\t"b":"B" // Kurz.\r\n}'
    assert write(document, {"a": "A", "c.d": "D", "e": "E"}, existing) == (
        '{\r\n\t"a":"A",\r\n\t// Ours.\r\n\t"old":"Alt",\r\n\t"b":"B", // Kurz.\r\n'
        '\t"c":{\r\n\t\t"d":"D"\r\n\t},\r\n\t"e":"E"\r\n}'
    )
    assert write(document, {}, '{"old": "Alt", "b": "B",}', prune=True) == '{"b": "B",}'


@pytest.mark.parametrize("existing", ["", "\n", "{}", "{\n}\n"])
def test_an_empty_existing_file_is_written_afresh(existing):
    document = document_of({"size": 3, "a": "Aa"})
    assert found(document, existing) == {}
    assert write(document, {"a": "A"}, existing) == write(document, {"a": "A"})


def test_a_value_of_another_kind_is_left_alone_with_a_notice():
    document = document_of({"a": {"b": "Bb"}, "c": "Cc"})
    existing = b'{"a": "Von Hand", "c": {"d": "Von Hand"}}'
    written = document.write("de", {"a.b": Output(("B",)), "c": Output(("C",))}, existing)
    assert written.data == existing
    assert "'a', 'c'" in written.notices[0]


def test_comments_and_descriptions_are_notes():
    text = '{\n // A verb.\n "a": "Open", // Short.\n "b": "Shut",\n "@b": "A door."\n}'
    assert [block.note for block in read("en.json", text).blocks] == ["A verb.\nShort.", "A door."]
    document = document_of({"a": {"defaultMessage": "Open", "description": "A verb."}})
    assert [(block.id, block.note) for block in document.blocks] == [("a", "A verb.")]
    assert found(document, '{"a": "Öffnen"}') == {"a": "Öffnen"}


def test_a_chrome_message_brings_its_placeholders():
    placeholders = {"who": {"content": "$1", "example": "Ada"}}
    document = document_of({"hi": {"message": "Hello $WHO$", "placeholders": placeholders}})
    (block,) = document.blocks
    assert isinstance(block.source[1], Code)
    assert "Ada" in block.note
    for existing in (None, '{"x": {"message": "X"}}', '{"hi": {"message": "Hallo"}}'):
        text = write(document, {"hi": ("Hallo ", block.source[1])}, existing)
        assert json.loads(text)["hi"] == {"message": "Hallo $WHO$", "placeholders": placeholders}
    assert json.loads(write(document, {})) == {}


def test_an_error_with_a_message_and_a_description_is_two_texts():
    document = document_of({"title": "Shop", "error": {"message": "Oh", "description": "It broke"}})
    assert list(sources(document)) == ["title", "error.message", "error.description"]


def test_a_list_of_messages_is_matched_by_id():
    document = document_of([{"id": "a", "translation": "Aa"}, {"id": "b", "translation": "Bb"}])
    existing = '[{"id": "b", "translation": "B"}]'
    assert found(document, existing) == {"b": "B"}
    assert write(document, {"a": "A"}, existing) == (
        '[{"id": "a", "translation": "A"}, {"id": "b", "translation": "B"}]'
    )


def test_what_names_the_language_is_set():
    angular = document_of({"locale": "en", "translations": {"a": "Aa"}})
    assert json.loads(write(angular, {"translations.a": "A"}))["locale"] == "de"
    assert found(angular, '{"locale": "fr", "translations": {"a": "A"}}') == {}
    assert json.loads(write(document_of({"en": {"a": "Aa"}}), {"a": "A"})) == {"de": {"a": "A"}}
    assert sources(document_of({"id": {"a": "Aa"}})) == {"id.a": "Aa"}


def test_a_file_of_many_languages_is_written_in_place():
    document = document_of({"en": {"a": "Aa"}, "fr": {"a": "Ah"}})
    assert document.shape is Shape.MULTILINGUAL
    assert document.found["fr"]["a"].runs == ("Ah",)
    written = json.loads(write(document, {"a": "A"}))
    assert written == {"en": {"a": "Aa"}, "fr": {"a": "Ah"}, "de": {"a": "A"}}


@pytest.mark.parametrize(
    ("source", "spelled"),
    [
        ("caf\\u00e9", "\\u00fc"),
        ("caf\\u00E9", "\\u00FC"),
        ("no\\u00a0break", "ü"),
        ("\\\\u00e9", "ü"),
    ],
)
def test_escapes_follow_the_file(source, spelled):
    assert write(read("en.json", f'{{"a": "{source}"}}'), {"a": "ü"}) == f'{{"a": "{spelled}"}}'


def test_half_a_character_is_reported_and_can_be_stored():
    document = read("en.json", '{"a\\ud83d": "Cut \\ud83d", "b": "Whole \\ud83d\\ude00"}')
    assert sources(document) == {"a\ufffd": "Cut \ufffd", "b": "Whole 😀"}
    assert "half of a character" in document.notices[0]


def test_of_a_repeated_key_the_last_counts():
    document = read("en.json", '{"a": "First", "b": "Bb", "a": "Last"}')
    assert sources(document) == {"a": "Last", "b": "Bb"}
    assert "'a'" in document.notices[0]
    assert json.loads(write(document, {"a": "A"})) == {"a": "A"}
    assert json.loads(write(document, {"b": "B"})) == {"b": "B"}


def test_pipes_are_plurals_only_where_they_count():
    document = document_of({"n": "one car | {n} cars", "title": "Settings | Tabloc"})
    assert isinstance(document.blocks[0].source[0], Choice)
    assert document.blocks[1].source == parse("Settings | Tabloc", GENERAL)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": "A"\n"b": "B"}', 3, "expected a comma"),
        ('{\n"a": "A,\n"b": "B"}', 2, "no closing quote"),
        ('{\n"a": "\\x"}', 2, "backslash"),
        ("{\n'a': 1}", 2, "double quotes"),
        ('{\n<<<<<<< HEAD\n"a": 1}', 2, "merge conflict"),
        ('{"a": 1}\n{}', 2, "end of the file"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(text, line, cause):
    with pytest.raises(FormatError, match=cause) as refusal:
        read("en.json", text)
    assert refusal.value.line == line


def test_merges_into_any_layout():
    rng = random.Random(1)

    def dump(value, locale):
        text = json.dumps(value, indent=rng.choice([None, 0, 2, "\t"]))
        if rng.random() < 0.5:
            text = re.sub(r'(["\]}])(\s*[\]}])', r"\1,\2", text)
        if rng.random() < 0.5:
            gaps = ["\n", " // why\n", "\n// why\n", " /* why */ ", " "]
            text = re.sub("\n", lambda _: rng.choice(gaps), text)
        return text

    def load(text):
        return json.loads(re.sub(r",(\s*[\]}])", r"\1", re.sub(r"//.*|/\*.*?\*/", "", text)))

    for _ in range(300):
        check_random_merges(rng, "en.json", dump, load)


def test_a_new_mediawiki_file_does_not_credit_the_source_s_authors():
    source = {"@metadata": {"authors": ["Ana"], "locale": "en"}, "dig": "Dig"}
    document = read_document(json.dumps(source).encode(), ReadOptions("en.json"))
    outputs = {"dig": Output(("Grabe",))}
    new = json.loads(document.write("de", outputs).data)
    assert new == {"@metadata": {"authors": [], "locale": "de"}, "dig": "Grabe"}
    old = document.write("de", outputs, b'{"@metadata": {"authors": ["Ben"]}}').data
    assert json.loads(old)["@metadata"] == {"authors": ["Ben"]}
