import re

import pytest

from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.looks import SHOWN
from tabloc.inline.validate import problems
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code
from tabloc.project.editing.typed import with_typed_codes
from tabloc.ui.components.runs import runs_view

XLIFF = """<xliff version="1.2"><file source-language="en"><body><trans-unit id="1">
<source>{}</source></trans-unit></body></file></xliff>"""


def block_of(path, text):
    return read_document(text.encode(), ReadOptions(path)).blocks[0]


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        ("a.md", "Pay **now** please", "Pay now please"),
        ("a.html", "<p>Pay <b>now</b> please</p>", "Pay now please"),
        ("a.xlf", XLIFF.format('Pay <g id="1" ctype="bold">now</g> please'), "Pay now please"),
        ("a.json", '{"a": "Pay <b>now</b> <0>x</0>"}', "Pay <b>now</b> <0>x</0>"),
    ],
)
def test_bold_is_bold_and_only_a_developer_s_tags_are_spelled(path, text, words):
    block = block_of(path, text)
    view = runs_view(block.source, "en", block).__html__()
    assert '<span class="as-bold">now</span>' in view
    assert view.striptags() == words
    assert len(re.findall('class="chip (?:open|close) mark"', view)) == (path != "a.json") * 2


def test_a_footnote_mark_shows_its_number():
    note = Code("placeholder", MARKUP, "<note/>")
    block = Block("1", ("Pay.", note), kind="paragraph", properties={f"{SHOWN}<note/>": "7"})
    assert re.search("as-superscript[^>]*>7<", str(runs_view(block.source, "en", block)))


def test_what_a_chip_shows_can_be_typed_unless_it_is_a_word():
    block = block_of("a.xlf", XLIFF.format('Open <x id="1" equiv-text="{file}"/> <x id="2"/>'))
    typed = with_typed_codes(("2 mal {file} öffnen",), block.source, block)
    assert typed == ("2 mal ", block.source[1], " öffnen")


def test_swapped_placeholders_are_called_that():
    source = block_of("a.json", '{"a": "%s has %d files"}').source
    (problem,) = problems(source, (source[2], " Dateien hat ", source[0]), "de")
    assert "fills them in as %s, %d; here they stand as %d, %s" in problem.message
