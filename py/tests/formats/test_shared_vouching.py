"""What a format says that it has written is just what parsing the file gives."""

import random

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output
from tabloc.model.runs import joined
from tests.formats.test_shared_escaping import AWKWARD
from tests.formats.translating import each_case, pseudo_outputs, with_text

VOUCHING = {"po", "xliff", "json", "arb"}
PIECES = [
    *AWKWARD.values(),
    *("%s", "%%", "%d", "{name}", "{{n}}", "'{'", "$1", "$$", "|", "\x01", "\ufffe", "\U00100000"),
    *("\n", " ", "www.example.com", "{n, plural, one {a} other {#}}"),
]
LOCALES = ["de", "fr", "ru", "ar", "ja", "en-GB"]


def varied_outputs(chance, document, locale):
    share, drafts = chance.choice([1, 1, 0.7]), chance.choice([0, 0, 0.2])

    def varied(text):
        at = chance.randint(0, len(text))
        piece = chance.choice(PIECES)
        return chance.choices([text, text[:at] + piece + text[at:], piece, ""], [20, 20, 5, 1])[0]

    outputs = {}
    pseudo = pseudo_outputs(document, locale)
    for block in document.blocks:
        runs = with_text(pseudo[block.id].runs, varied)
        if chance.random() < 0.1:
            runs = block.source
        elif chance.random() < 0.02:
            runs = joined(chance.sample(runs, len(runs)))
        if chance.random() < share:
            outputs[block.id] = Output(runs, chance.random() < drafts, chance.random() < 0.5)
    return outputs


def compared(document, seed, rounds):
    """Writes afresh, and twice over that. Answers how often the format vouched for the file."""
    chance, count = random.Random(seed), 0
    for _ in range(rounds):
        locale, data = chance.choice(LOCALES), None
        for _ in range(3):
            outputs = varied_outputs(chance, document, locale)
            try:
                data, _, held = document.write(locale, outputs, data, prune=chance.random() < 0.3)
            except FormatError:  # Shuffled tags have broken the earlier file.
                break
            if held is not None:
                assert held == document.read_translation(data, locale)
                count += 1
    return count


@each_case(lambda case: case.format not in VOUCHING)
def test_no_other_format_vouches_untested(case):
    document = case.document()
    assert document.write("de", pseudo_outputs(document, "de")).held is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@each_case(lambda case: case.format in VOUCHING)
def test_what_is_vouched_for_is_what_is_read(case, newline):
    files = {name: case.fixture(name).replace(b"\n", newline.encode()) for name in case.fixtures}
    assert sum(compared(case.read(data, name), name, 12) for name, data in files.items())
