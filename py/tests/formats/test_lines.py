import re

import pytest

from tabloc.formats.base import Found, Output, Shape
from tabloc.formats.lines import lines_of
from tabloc.formats.text import TextFile
from tabloc.inline.segments import layout
from tabloc.model.runs import Choice, joined
from tests.checks.corpus_pairs import translations
from tests.formats.case import all_cases

CASES = [(case, name) for case in all_cases() if case.is_text for name in case.fixtures]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize(("case", "name"), CASES, ids=[name for _, name in CASES])
def test_each_text_is_found_on_its_line(case, name, line_end):
    document = case.read(case.fixture(name).replace(b"\n", line_end), name)
    outputs = {}
    for number, block in enumerate(document.blocks):
        forms = layout(block.source, "af")
        texts = [joined((f"Text{number}x ", *segment.runs)) for segment in forms.segments]
        outputs[block.id] = Output(forms.assemble(texts))
    data = document.write("af", outputs).data
    if document.shape is Shape.KEYLESS:
        document, data = case.read(data, name), None
        found = {block.id: Found(block.source) for block in document.blocks}
    else:
        found = document.read_translation(data, "af")
    located = lines_of(document, "af", found, data)
    lines = (data or document.data).decode().split("\n")
    assert located.keys() == found.keys() != set()
    for block_id, line in located.items():
        assert re.search(r"Text\d+x", repr(found[block_id].runs))[0] in lines[line - 1]


def test_lines_in_real_files(corpus):
    for name, source, data, locale, found in translations(corpus):
        located = lines_of(source, locale, found, data)
        assert located.keys() == found.keys(), name
        lines = re.split(r"\r\n|\r|\n", TextFile(data).text)
        for block_id, (runs, *_) in found.items():
            word = Choice not in map(type, runs) and re.match(r"[A-Za-z]{3}", str(runs[0]))
            if word and isinstance(runs[0], str):
                line = lines[located[block_id] - 1]
                assert word[0] in line or line == 'msgstr ""', (name, block_id, line)
