"""The figures in docs/accuracy.md. `pytest -s` prints them."""

import random
import re
from collections import Counter

import pytest

from tabloc.checks.base import Translation, language_of
from tabloc.checks.runner import findings_of
from tabloc.model.runs import spelled
from tests.checks.corpus_pairs import human_pairs
from tests.checks.judged import judged

# Each text with an error was read by a model. These are its verdicts, by file and key.
_LOST_VALUES = (
    "colorCode fileExtension fileSize dateRange containsSpecialChar containsUppercaseChar"
    " containsLowercaseChar containsNumber portNumber"
)
RIGHTLY_FLAGGED = {
    # The translations leave out the limits and sizes that the source shows.
    *(
        (f"arb/form-validators.{locale}.arb", f"{name}ErrorText")
        for locale in ("de", "ar")
        for name in _LOST_VALUES.split()
    ),
    # Russian takes "one" for 21 too, which would show as 1.
    ("yaml/activeadmin.ru.yml", "active_admin.batch_actions.successfully_destroyed"),
    # For 2 to 4 books, it says that there are none.
    ("po/lingui-gettext.cs.po", "There's one book"),
}


@pytest.fixture(scope="module")
def pairs(corpus):
    return human_pairs(corpus)


def test_people_s_translations_are_seldom_flagged(pairs):
    flagged = {"error": set(), "warning": set()}
    for name, source_locale, block, locale, runs in pairs:
        text = Translation(block, runs, language_of(source_locale), language_of(locale))
        for finding in findings_of(text):
            flagged[finding.severity].add((name, block.id, locale))
    errors = {each[:2] for each in flagged["error"]}
    wrong = [each for each in flagged["error"] if each[:2] not in RIGHTLY_FLAGGED]
    print(len(pairs), "texts,", {k: len(v) for k, v in flagged.items()}, len(wrong), "wrongly")
    assert len(pairs) > 4000
    assert errors >= RIGHTLY_FLAGGED
    assert len(wrong) < 0.01 * len(pairs)
    assert len(flagged["warning"]) < 0.02 * len(pairs)


_NAMED = r"(?:%?\{|\{\{) ?\$?(?P<name>[A-Za-z]\w*) ?\}\}?"
_PRINTF = r"%(?:\d\$)?(?P<type>[ds@])"
_PAIR = r"<(?P<tag>\w+)(?P<attributes>[^<>]*)>(?P<inside>[^<>]+)</(?P=tag)>"
_FORM = r"(?P<key>few|other) \{(?P<form>(?:[^{}]|\{[^{}]*\})+)\}"

# What to find in a translation's string, and what to put in its place.
DAMAGE = {
    "placeholder dropped": (f"{_NAMED}|{_PRINTF}", lambda m: ""),
    "placeholder translated": (_NAMED, lambda m: m[0].replace(m["name"], "nombre")),
    "placeholder unclosed": (_NAMED, lambda m: m[0].rstrip("}")),
    "placeholder invented": (_NAMED, lambda m: f"{m[0]} {m[0].replace(m['name'], 'extra')}"),
    "printf retyped": (_PRINTF, lambda m: m[0][:-1] + ("s" if m["type"] == "d" else "d")),
    "printf spaced": (_PRINTF, lambda m: "% " + m[0][1:]),
    "tags dropped": (_PAIR, lambda m: m["inside"]),
    "tag unclosed": (_PAIR, lambda m: m[0][: m.end("inside") - m.start()]),
    "tag translated": (_PAIR, lambda m: f"<fett>{m['inside']}</fett>"),
    "tags reversed": (_PAIR, lambda m: f"</{m['tag']}>{m['inside']}<{m['tag']}{m['attributes']}>"),
    "plural form dropped": (_FORM, lambda m: ""),
    "plural form emptied": (_FORM, lambda m: m["key"] + " {}"),
    "plural key translated": (_FORM, lambda m: f"andere {{{m['form']}}}"),
    "plural unclosed": (_FORM, lambda m: m[0][:-1]),
}
_OWN_PAIRS = [
    ("Hi {name}, <b>welcome</b> back", "Cześć {name}, <b>witaj</b> znowu", "pl"),
    ("%1$s has %2$d new photos", "%2$d neue Fotos von %1$s", "de"),
    (
        'Read <a href="/terms">the terms</a>, {{user}}',
        '{{user}}、<a href="/terms">規約</a>を読む',
        "ja",
    ),
    (
        "{n, plural, one {# file} other {# files}}",
        "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}",
        "ru",
    ),
]


def has_error(source, target, locale):
    return any(finding.severity == "error" for finding in judged(source, target, locale))


def is_caught(kind, source, target, locale):
    """Emphasis or a link that is dropped whole breaks nothing, so a warning is right for it."""
    is_harmless = kind == "tags dropped" and re.search("<(?:b|i|em|strong|code|a href)\\b", source)
    warned = is_harmless and "markup" in [each.check for each in judged(source, target, locale)]
    if (kind, source) == ("plural form dropped", "{n, plural, one {one book} other {many books}}"):
        # Without "few" it says "many books" for 2, exactly as the source does.
        warned = "spare-plurals" in [each.check for each in judged(source, target, locale)]
    return warned or has_error(source, target, locale)


def is_needed(kind, match, source):
    """Whether this would be damage: a repeat, or a form's count, may rightly be left out."""
    if kind.startswith("plural"):
        return True
    if kind == "placeholder dropped" and (match["name"] or "") not in source:
        return False
    last_form = match.string.rpartition("other {")[2]
    return match.start() >= len(match.string) - len(last_form) and last_form.count(match[0]) == 1


def damaged(pairs):
    """Works on strings, so that it shares nothing with the parser or the validator."""
    choose = random.Random(5).choice
    for source, target, locale in pairs:
        if not re.search("[{%<]", target) or has_error(source, target, locale):
            continue
        for kind, (pattern, damage) in DAMAGE.items():
            places = [m for m in re.finditer(pattern, target) if is_needed(kind, m, source)]
            if places:
                match = choose(places)
                broken = target[: match.start()] + damage(match) + target[match.end() :]
                if broken:
                    yield kind, source, broken, locale


def assert_all_caught(pairs):
    cases = list(damaged(pairs))
    print(len(cases), "damaged:", Counter(case[0].split()[0] for case in cases))
    assert [case for case in cases if not is_caught(*case)] == []
    assert {case[0] for case in cases} == set(DAMAGE)


def test_every_kind_of_damage_is_caught():
    assert_all_caught(_OWN_PAIRS)


def test_all_damage_to_people_s_translations_is_caught(pairs):
    assert_all_caught([(spelled(b.source), spelled(runs), to) for _, _, b, to, runs in pairs])
