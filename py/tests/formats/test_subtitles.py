import pytest
import srt

from tabloc.errors import FormatError
from tabloc.formats.base import Output
from tabloc.formats.subtitles.spread import spread
from tests.formats.prose import read, texts, translated


def subrip(*cues, pause=0):
    step = 2 + pause
    return "".join(
        f"{n + 1}\n00:00:{n * step:02},000 --> 00:00:{n * step + 2:02},000\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def spread_over(cues, *targets):
    return [cue.content for cue in srt.parse(translated("a.srt", subrip(*cues), targets))]


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["Ask Dr.", "Lee about\nthe tide.", "Now!"], ["Ask Dr. Lee about the tide.", "Now!"]),
        (["- Ready?\n- When the", "tide turns."], ["Ready?", "When the tide turns."]),
        (["<i>All of it</i>", "<i>is quiet.</i>"], ["All of it is quiet."]),
        (["Wait...", "for it.", "Well...", "No."], ["Wait... for it.", "Well...", "No."]),
        (["[music]", "so then", "♪ la la ♪"], ["[music]", "so then", "♪ la la ♪"]),
        (["潮が満ちたら", "船を出します。"], ["潮が満ちたら船を出します。"]),
        (["", "a < b &amp; c"], ["a < b & c"]),
    ],
)
def test_sentences(cues, expected):
    assert texts("a.srt", subrip(*cues)) == expected


def test_a_long_pause_ends_a_sentence():
    assert texts("a.srt", subrip("one", "two", pause=5)) == ["one", "two"]


def test_unpunctuated_captions_make_short_blocks():
    blocks = read("a.srt", subrip(*["and so on"] * 22)).blocks
    assert [block.properties["cues"] for block in blocks] == ["4"] * 5 + ["2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Wenn die Flut kommt, legen wir sofort ab.",
            ["Wenn die Flut kommt,", "legen wir sofort ab."],
        ),
        ("潮が満ちたら、すぐに船を出します。", ["潮が満ちたら、", "すぐに船を出します。"]),
        ("涨潮的时候我们马上就出发。", ["涨潮的时候我们", "马上就出发。"]),
        ("เมื่อน้ำขึ้น เราจะออกเรือทันที", ["เมื่อน้ำขึ้น", "เราจะออกเรือทันที"]),
        ("Los!", ["Los!", "Los!"]),
    ],
)
def test_a_sentence_is_spread_at_good_breaks_and_no_cue_is_empty(text, expected):
    assert spread_over(["When the tide comes", "we leave at once."], text) == expected


def test_a_sentence_is_spread_in_proportion():
    cues = ["So", "we leave when the tide comes."]
    assert spread_over(cues, "aa bb cc dd ee ff gg hh") == ["aa", "bb cc dd ee ff gg hh"]


def test_a_style_that_crosses_cues_is_closed_in_each_and_reads_back_as_one():
    source = subrip("We <b>leave</b> now", "with the tide.")
    written = translated("a.srt", source, ["Wir ⟨0⟩legen jetzt sofort⟨1⟩ ab."])
    assert [c.content for c in srt.parse(written)] == [
        "Wir <b>legen jetzt</b>",
        "<b>sofort</b> ab.",
    ]
    assert texts("a.srt", written) == ["Wir ⟨0⟩legen jetzt sofort⟨1⟩ ab."]


def test_dashes_and_positions_stay():
    assert spread_over(["{\\an8}- One?\n- Two."], "Eins?", "Zwei.") == ["{\\an8}- Eins?\n- Zwei."]


def test_a_block_has_what_a_check_of_lines_and_speed_needs():
    [block] = read("a.srt", subrip("When the tide", "comes we go.", pause=1)).blocks
    facts = [block.properties[name] for name in ("start", "end", "seconds", "cues")]
    assert (block.kind, facts) == ("cue", ["0.000", "5.000", "4.000", "2"])
    cues = spread(block, ("word " * 24,))
    assert [(cue.start, cue.end, len(cue.lines)) for cue in cues] == [(0, 2, 2), (3, 5, 2)]


def test_webvtt_voices_notes_and_language():
    source = (
        "WEBVTT\nLanguage: en\n\nNOTE a --> b\nmore\n\n00:01.000 --> 00:02.000\n<v Ann>{}\n\n"
        "name\n00:02.000 --> 00:03.000 line:0\n \n<v Bo>{}</v>\n"
    )
    assert translated("a.vtt", source.format("so then", "no"), ["a & b", "c --> d"]) == (
        source.format("a &amp; b", "c --&gt; d").replace(": en", ": de")
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.srt", subrip("One") + "2\n00:00:03,000 -> 00:00:04,000\nTwo", "line 6: expected times"),
        ("a.srt", subrip("One") + "2 00:00:03,000 --> 00:00:04,000", "line 5: expected times"),
        ("a.srt", "Just words", "line 1: there is no cue"),
        ("a.vtt", "00:01.000 --> 00:02.000\nOne", "line 1: .* WEBVTT"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> soon\nOne", "line 3: expected times"),
    ],
)
def test_bad_input_is_named(name, text, message):
    with pytest.raises(FormatError, match=message):
        read(name, text)


@pytest.mark.parametrize(
    ("cues", "text", "expected"),
    [
        (["We go."], "Wir\ngehen jetzt.", ["Wir\ngehen jetzt."]),
        (["We go."], "\nWir \r\n\r\n gehen\njetzt.\n", ["Wir\ngehen\njetzt."]),
        (["<i>We</i> go."], "⟨0⟩\nWir\n⟨1⟩ gehen.", ["<i> Wir\n</i> gehen."]),
        (["We go", "at once."], "Wir\n\ngehen, so\nschnell.", ["Wir", "gehen, so\nschnell."]),
        (["We go", "at once."], "Wir gehen, ja\nsehr schnell.", ["Wir gehen, ja", "sehr schnell."]),
        (
            ["We go", "at once."],
            "So\ngehen wir, ganz schnell.",
            ["So\ngehen wir,", "ganz schnell."],
        ),
    ],
)
def test_a_texts_own_line_breaks_are_kept(cues, text, expected):
    assert spread_over(cues, text) == expected


@pytest.mark.parametrize(
    "theirs",
    [
        ["Wir", "gehen <b>jetzt</b>\nsofort zu https://a.example\nhin."],
        ["<i>Wir\ngehen</i>", "<i>jetzt\nsofort.</i>"],
        ["潮が\n満ちたら船を", "出します。"],
    ],
)
def test_a_translations_breaks_are_read_so_that_it_is_written_as_it_was(theirs):
    style = "<i>{}</i>" if theirs[0].startswith("<i>") else "{}"
    source = read("a.srt", subrip(*map(style.format, ("We go", "at once."))))
    written = read("a.srt", subrip(*theirs))
    (block,) = source.blocks
    runs = source.with_own_codes(block, written, written.blocks[0])
    assert source.write("de", {block.id: Output(runs)}).data == written.data
