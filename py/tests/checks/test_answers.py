"""The gate refuses what is no translation, and passes what only looks odd."""

import pytest

from tabloc.checks.answers.gate import Gate
from tabloc.checks.answers.shifts import shifted
from tabloc.model.blocks import Block
from tabloc.model.runs import Code

FERRY = "The ferry leaves from the northern pier every morning."
GERMAN = "Die Fähre legt jeden Morgen am Nordpier ab."
STEPS = "Back up your photos first. Then reset the phone. This erases everything for good."


def cause(source, answer, locale="de"):
    return Gate().text(Block("", (source,)), (answer,), "en", locale)


@pytest.mark.parametrize(
    ("source", "answer", "locale", "named"),
    [
        (FERRY, "I'm sorry, but I can't assist with that request.", "de", "refusal"),
        (FERRY, "Dabei kann ich Ihnen leider nicht helfen.", "de", "refusal"),
        (FERRY, f"Hier ist die Übersetzung: {GERMAN}", "de", "remark"),
        (FERRY, f"{GERMAN}\n\nIch habe mich für ein kurzes Wort entschieden.", "de", "remark"),
        (FERRY, f"{GERMAN} (Note: a pier is a Steg)", "de", "remark"),
        (FERRY, f"```\n{GERMAN}\n```", "de", "fence"),
        (FERRY, "Le ferry part de la jetée nord tous les matins.", "de", "reads as French"),
        (FERRY, GERMAN, "ja", "script"),
        (FERRY, "渡轮每天早上从北码头出发。", "ja", "reads as Chinese"),
        ("Save", "保存", "de", "script"),
        (FERRY, FERRY, "de", "source text"),
        (STEPS, "Sichere zuerst deine Fotos.", "de", "leaves out"),
        ("No, thanks.", "Nein" + ", danke" * 8, "de", "repeats"),
        ("Two words", "Zwei Wörter und mehr " * 10_000, "de", "characters"),
        (FERRY, f"{GERMAN} Siehe faehre.example.org", "de", "address"),
        (FERRY, "Die [Fähre](/x) legt jeden Morgen am Nordpier ab.", "de", "link"),
        (FERRY, f"\u202e{GERMAN}", "de", "direction"),
        (FERRY, f'{GERMAN}<img/src=""/onerror="go()">', "de", "markup"),
        (FERRY, f"{GERMAN}<svg\nonload=go()", "de", "markup"),
        ("Copy <the file>", "Kopiere <img/src=x>", "de", "markup"),
    ],
    ids=lambda value: value[:20],
)
def test_junk_is_refused(source, answer, locale, named):
    assert named in cause(source, answer, locale)


@pytest.mark.parametrize(
    ("source", "answer", "locale"),
    [
        (FERRY, GERMAN, "de"),
        ("OK", "OK", "ja"),
        ("Google Play Store", "Google Play Store", "ru"),
        ("Download", "Download", "de"),
        ("Sorry, I can't help with that.", "Dabei kann ich leider nicht helfen.", "de"),
        ("Copy <the file> if 1 < 2", "Kopiere <die Datei>, wenn 1 < 2", "de"),
        ("Write to you@example.com", "Schreib an du@beispiel.de", "de"),
        ("Open the last saved file", "Otvori poslednju sačuvanu datoteku", "sr"),
        (GERMAN, GERMAN, "de"),
        (FERRY, FERRY, "en-GB"),
        (FERRY, FERRY.upper(), "ja"),
        (FERRY, f"[de] {FERRY}", "de"),
        (FERRY, FERRY.translate(str.maketrans("aeiou", "áéíóú")) + " [few]", "ru"),
    ],
)
def test_what_only_looks_odd_passes(source, answer, locale):
    assert cause(source, answer, locale) is None


def test_answers_under_their_neighbours_ids_are_found():
    sources = ["Open", FERRY, "Delete 3 files?", "Name:", STEPS, "Close"]
    steps = "Sichere zuerst deine Fotos. Setze dann das Handy zurück. Das löscht alles für immer."
    answers = ["Öffnen", GERMAN, "3 Dateien löschen?", "Name:", steps, "Schließen"]
    assert shifted(sources, dict(enumerate(answers))) == set()
    assert shifted(sources, dict(enumerate(answers[1:]))) == {0, 1, 2, 3, 4}
    assert shifted(sources, dict(enumerate(answers[:-1], 1))) == {1, 2, 3, 4, 5}


def test_sentences_may_be_joined_where_each_has_a_code():
    a, b = (Code("placeholder", "brace", name) for name in ("{a}", "{b}"))
    first = ("Seeds of the kind ", a, " should be sown in the spring.")
    second = (" Seeds of the kind ", b, " should be sown in the autumn.")
    both = Block("", (*first[:2], first[2] + second[0], *second[1:]))
    assert Gate().text(both, (a, " im Frühling säen, ", b, " im Herbst."), "en", "de") is None
    one = Block("", (*first[:2], first[2] + " All the other kinds should be sown in the autumn."))
    assert "leaves out" in Gate().text(one, (a, " im Frühling säen."), "en", "de")
