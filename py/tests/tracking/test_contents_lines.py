"""A translated Word file, whose table of contents and cross-references follow their heading."""

from pathlib import Path

import pytest

from tests.formats.whole_word import agreement
from tests.formats.word import paragraph_texts, unzipped, zipped

LINE, HEADING, REFERENCE = range(3)


@pytest.fixture
def retype(mode):
    """Puts new words in these of the three places that have the heading's."""
    mode.start("en/a.docx", "{locale}/a.docx", {"en/a.docx": agreement()})
    members = unzipped(Path(mode.target).read_bytes())
    old = mode.machine("Change orders")
    pieces = members["word/document.xml"].decode().split(old)

    def retype(words):
        body = "".join(piece + words.get(place, old) for place, piece in enumerate(pieces[:3]))
        data = zipped(members | {"word/document.xml": (body + pieces[3]).encode()})
        mode.write({mode.target: data})
        mode.translate(model="another")
        return data, Path(mode.target).read_bytes()

    return retype


@pytest.mark.parametrize("words", [{LINE: "Nachträge"}, {REFERENCE: "Neues", HEADING: "Altes"}])
def test_a_line_that_was_reworded_by_hand_is_not_undone(retype, words):
    edited, afterwards = retype(words)
    assert afterwards == edited
    _, afterwards = retype(dict.fromkeys((LINE, HEADING), "Nachträge"))
    assert "".join(paragraph_texts(afterwards)).count("Nachträge") == 3


def test_lines_follow_a_heading_that_was_reworded_by_hand(retype):
    _, afterwards = retype({HEADING: "Nachträge"})
    assert "".join(paragraph_texts(afterwards)).count("Nachträge") == 3
