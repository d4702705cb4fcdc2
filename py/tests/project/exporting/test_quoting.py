import pytest

from tabloc.inline.strings import Tokens, parse
from tabloc.project.exporting.quoting import Band, quote
from tabloc.project.exporting.wordcount import size_of
from tests.support import add


@pytest.mark.parametrize(
    ("text", "locale", "words"),
    [
        ("It's a well-known fact—really, 3.5 times.", "en", 7),
        ("Bonjour ! « Ça va ? »", "fr", 3),
        ("यह किताब अच्छी है।", "hi", 4),
        ("안녕하세요 세계 여러분", "ko", 3),
        ("今天天气很好，我们一起去公园吧。", "zh", 5),
        ("ファイルを保存して、Tabloc で開きます。", "ja", 3 + 1 + 5 / 3),
        ("สวัสดีครับผม ยินดี", "th", 17 / 6),
        ("Hello {name}, <b>we</b>lcome", "en", 2),
        ("{n, plural, one {# red apple} other {# red apples}}", "en", 4),
    ],
)
def test_words(text, locale, words):
    assert size_of(parse(text, ~Tokens(0)), locale).words == pytest.approx(words)


async def finished(project, **options):
    *_, last = [each async for each in quote(project, "de", **options)]
    assert last.counted == last.rows
    return {band: (a.segments, a.words) for band, a in last.bands.items() if a.segments}


async def test_sentences_fall_into_bands(project):
    known = "The river is closed to all boats until the water falls."
    await add(project, {"en.json": {"a": known}, "de.json": {"a": "Der Fluss ist gesperrt."}})
    near = known.replace("falls", "drops")
    await add(project, {"guide.md": f"{known} Bring two maps.\n\n{near}\n\nBring two maps. Go.\n"})
    expected = {Band.EXACT: (1, 11), Band.FROM_85: (1, 11), Band.REPEAT: (1, 3), Band.NEW: (2, 4)}
    assert await finished(project) == {Band.DONE: (1, 11), **expected}
    assert await finished(project, file=project.files.at("guide.md").id) == expected


async def test_machine_texts_are_still_to_do_but_have_a_draft(project, translate):
    await add(project, {"en.json": {"a": "Pack the tent", "url": "https://example.org/a"}})
    await translate()
    *_, last = [each async for each in quote(project, "de")]
    assert (last.bands[Band.NEW].words, last.bands[Band.NEW].drafted_words) == (3, 3)
