import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tabloc.inline.strings import detect, parse, render
from tabloc.memory.distance import SimilarityScorer
from tabloc.memory.fitting import fitted
from tabloc.memory.shapes import is_short, sentence_pairs
from tabloc.memory.trigrams import TrigramIndex
from tabloc.model.runs import MARKUP, Code


@given(st.text("abc 語", max_size=90), st.text("abc 語", max_size=90))
def test_the_distance_is_levenshteins(one, other):
    assert SimilarityScorer(one).distance(other) == Levenshtein.distance(one, other)


_TEXTS = st.text("ab \0š語\U00010061", max_size=70)


@given(_TEXTS, st.lists(_TEXTS, max_size=5), st.sampled_from([0, 40]))
def test_texts_scored_together_score_as_they_do_alone(text, others, floor):
    scorer = SimilarityScorer(text)
    assert scorer.scores(others, floor) == [scorer.score(other, floor) for other in others]


def test_a_question_asked_again_finds_what_was_added_since():
    index = TrigramIndex()
    index.add(["the red door"])
    assert index.similar("the red doors", 60) == {"the red door": 92}
    index.add(["the red floors"])
    assert index.similar("the red doors", 60) == {"the red door": 92, "the red floors": 85}


def test_a_score_is_rounded_down_and_cut_at_the_floor():
    assert [SimilarityScorer("abc").score("abd", floor) for floor in (66, 67)] == [66, 0]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=12))
def test_any_text_can_be_indexed_and_found(text):
    index = TrigramIndex()
    index.add(['a "quoted" NEAR(b) *', text])
    index.settle()
    assert text in index.candidates(text, 60, 5)


@pytest.mark.parametrize(
    ("old", "target", "new", "expected"),
    [
        ("<b>Save</b> it", "Es <b>sichern</b>", "<em>Save</em> it", "Es <em>sichern</em>"),
        ("{a} of {b}", "{b}: {a}", "{b} of {a}", "{a}: {b}"),
        ("%s of %s", "%2$s: %1$s", "{a} of {b}", "{b}: {a}"),
        ("%s of %s", "%2$s: %1$s", "%s of %s", "%2$s: %1$s"),
        ("{a} of {b}", "{a} von {b}", "%s of %s", "%s von %s"),
        ("{a} of {b}", "{b}: {a}", "%1$s of %2$s", "%2$s: %1$s"),
        ("{a} of {b}", "{b}: {a}", "%s of %s", None),
        ("{a} or {a}", "{a} oder {a}", "{a} or {b}", "{a} oder {b}"),
        (
            '<a href="1">x</a> <a href="2">y</a>',
            '<a href="2">Y</a> <a href="1">X</a>',
            '<a href="3">x</a> <i>y</i>',
            '<i>Y</i> <a href="3">X</a>',
        ),
        (
            '<a href="/en">x</a>',
            '<a href="/de">X</a>',
            '<a href="/en">x</a>',
            '<a href="/de">X</a>',
        ),
        ('<a href="/en">x</a>', '<a href="/de">X</a>', '<a href="/b">x</a>', '<a href="/b">X</a>'),
        (
            "{n, plural, one {# file in {d}} other {# files in {d}}}",
            "{n, plural, one {# plik w {d}} few {# pliki w {d}} other {# plików w {d}}}",
            "{c, plural, one {# file in {e}} other {# files in {e}}}",
            "{c, plural, one {# plik w {e}} few {# pliki w {e}} other {# plików w {e}}}",
        ),
    ],
)
def test_a_translation_takes_the_new_sources_codes(old, target, new, expected):
    texts = (parse(old, detect(old)), parse(target, detect(old)), parse(new, detect(new)))
    runs, whole = fitted(*texts)
    assert (render(runs, detect(new)) if whole else None) == expected


def test_a_code_that_the_new_source_lacks_is_dropped():
    old, target = (parse(text, detect(text)) for text in ("Save <b>all</b>", "<b>Alle</b> sichern"))
    assert fitted(old, target, ("Save all",)) == (("Alle sichern",), False)


def test_one_files_markup_does_not_enter_another():
    target = ("Alle", Code("placeholder", MARKUP, "&nbsp;"), "sichern")
    assert not fitted(("Save all",), target, ("Save all",)).whole


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Open", True),
        ("Save all files …", True),
        ("Save all the files", False),
        ("打开文件", True),
        ("无法打开这个文件。", False),
    ],
)
def test_what_is_too_short_to_be_clear(text, short):
    assert is_short((text,)) is short


def test_sentences_out_of_proportion_are_not_paired():
    long = "This sentence goes on and on, for very much longer than the other one does."
    assert len(sentence_pairs((f"Hello. {long}",), (f"Hallo. {long}",))) == 2
    assert sentence_pairs((f"Hello. {long}",), (f"{long} Hallo.",)) == []


def test_the_fields_of_a_date_are_not_interchangeable():
    month, day = (("Due on ", Code("placeholder", "strftime", field)) for field in ("%B", "%d"))
    assert not fitted(month, ("Fällig im ", month[1]), day).whole
