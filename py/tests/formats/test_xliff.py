import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output
from tabloc.inline.pseudo import pseudo
from tabloc.model.runs import spelled
from tests.formats.xml_steps import block, fixture, opened, sources, written


def xliff(*units, language="de"):
    named = f' target-language="{language}"' if language else ""
    body = "".join(f"\n  {unit}" for unit in units)
    file = f'<file source-language="en"{named}><body>{body}\n</body></file>'
    return f'<xliff version="1.2">{file}</xliff>'


def unit(key, source, target=None, state=""):
    target = "" if target is None else f"<target{state}>{target}</target>"
    return f'<trans-unit id="{key}"><source>{source}</source>{target}</trans-unit>'


def test_ids_notes_and_limits():
    document = fixture("xliff/app.xlf")
    assert list(sources(document)) == [
        *("title", "order", "raw", "thanks", "native", "cups", "title#1", "title#2")
    ]
    assert (document.blocks[0].note, document.blocks[0].max_length) == (
        "The name above the menu",
        40,
    )
    assert fixture("xliff/app2.xlf").blocks[0].note == "Shown once"


@pytest.mark.parametrize(
    ("state", "text", "found"),
    [
        ("final", "Tee", Found(("Tee",))),
        ("needs-review-translation", "Tee", Found(("Tee",), draft=True)),
        ("new", "Tee", Found(("Tee",), draft=True)),
        ("new", "Tea", None),
        ("translated", "", None),
    ],
)
def test_states(state, text, found):
    document = opened("a.xlf", xliff(unit("a", "Tea", text, f' state="{state}"')))
    assert document.found.get("de", {}).get("a") == found


@pytest.mark.parametrize("name", ["app.xlf", "app2.xlf", "job.sdlxliff"])
def test_marks_are_written_and_taken_off(name):
    document = fixture(f"xliff/{name}")
    key, data = document.blocks[0].id, None
    for draft, machine in [(False, True), (True, False), (False, False), (False, True)]:
        data = document.write("de", {key: Output(("Text",), draft, machine)}, data).data
        expected = Found(("Text",), draft, machine)
        if name == "job.sdlxliff":  # What nobody has confirmed is a draft, and an edit is marked.
            expected = expected._replace(draft=not machine, unreviewed=machine)
        assert document.read_translation(data, "de")[key] == expected


def test_a_reviewed_machine_text_is_a_persons():
    document = opened("a.xlf", xliff(unit("a", "Tea")))
    text = written(document, "de", {"a": Output(("Tee",), machine=True)})
    approved = text.replace("needs-review-translation", "final").encode()
    assert document.read_translation(approved, "de") == {"a": Found(("Tee",))}


def test_trados_segments_have_their_own_states():
    document = fixture("xliff/job.sdlxliff")
    assert document.found["de-DE"] == {
        "u1#1": Found(("Zuerst Suppe.",), confirmed=True),
        "u1#2": Found(("Dann Fisch.",), draft=True),
    }
    text = written(document, "de", {"u1#3": Output(("Kuchen.",), machine=True)})
    assert text == document.data.decode().replace('"3" /></g>', '"3">Kuchen.</mrk></g>').replace(
        '<sdl:seg id="3"', '<sdl:seg id="3" conf="Draft" origin="mt" origin-system="Tabloc"'
    )


def test_no_target_leaks_into_another_language():
    assert "Suppe" not in written(fixture("xliff/job.sdlxliff"), "fr", {"u1#3": "Gâteau."})
    document = opened("a.xlf", xliff(unit("a", "Tea", "Tee"), unit("b", "Milk", "Milch")))
    expected = xliff(unit("a", "Tea", "Thé"), unit("b", "Milk"), language="fr")
    assert written(document, "fr", {"a": "Thé"}) == expected
    assert document.read_translation(document.data, "fr") == {}


def test_an_untranslated_segment_keeps_its_source():
    text = written(fixture("xliff/app.xlf"), "de", {"title#1": "Hilfe?"})
    assert 'Hilfe?</mrk> <mrk mtype="seg" mid="2">Ask us.</mrk></target>' in text


def test_a_source_language_file_gives_its_targets_as_the_source():
    document = fixture("xliff/messages.en.xlf")
    assert (sources(document)["1"], document.blocks[0].name) == ("Our menu, %name%", "menu.title")
    assert (document.found, document.target_locale) == ({}, None)
    text = written(document, "pl", {"2": Output(pseudo(block(document, "2").source, "pl"))})
    assert "menu.title" not in text
    assert text.partition("<target>")[2].count("|") == 2


def test_symfony_files_are_matched_by_key_and_not_by_number():
    document = opened(
        "a.xlf",
        xliff(
            unit(1, "a.new", "New"), unit(2, "a.tea", "Tea"), unit(3, "Hot", "Hot"), language="en"
        ),
    )
    named = unit(4, "Hot", "Heiß").replace('"4"><source>Hot', '"4" resname="Hot"><source>Warm')
    existing = xliff(unit(1, "a.old", "Alt"), unit(3, "a.tea", "Tee"), named)
    found = document.read_translation(existing.encode(), "de")
    assert {key: f.runs for key, f in found.items()} == {"2": ("Tee",), "3": ("Heiß",)}
    merged = written(document, "de", {"1": "Neu"}, existing)
    assert document.read_translation(merged.encode(), "de")["1"] == Found(("Neu",))
    assert merged == xliff(
        unit(1, "a.old", "Alt"), unit("1-2", "a.new", "Neu"), unit(3, "a.tea", "Tee"), named
    )


def test_a_target_made_for_another_source_says_so_until_it_is_replaced():
    document = opened("a.xlf", xliff(unit("a", "Green tea"), language=None))
    existing = xliff(unit("a", "Tea", "Tee"))
    assert document.read_translation(existing.encode(), "de")["a"].source == ("Tea",)
    merged = written(document, "de", {"a": "Grüntee"}, existing)
    assert merged == xliff(unit("a", "Green tea", "Grüntee"))


def test_new_units_go_beside_their_neighbours():
    document = opened("a.xlf", xliff(*(unit(key, f"Text {key}") for key in "abc"), language=None))
    b, extra = unit("b", "Text b", "B"), unit("z", "Gone", "Z")
    a, c = unit("a", "Text a", "A"), unit("c", "Text c", "C")
    outputs = {"a": "A", "c": "C"}
    assert written(document, "de", outputs, xliff(b, extra)) == xliff(a, b, c, extra)
    assert written(document, "de", outputs, xliff(b, extra), prune=True) == xliff(a, b, c)


def test_a_missing_file_or_group_is_copied_with_only_its_new_units():
    document = fixture("xliff/app.xlf")
    existing = xliff(unit("order", "Order a drink", "Bestellen")).replace(
        "<file", '<file original="app"'
    )
    outputs = {"native": Output(block(document, "native").source), "title#2": "Fragen."}
    text = written(document, "de", outputs, existing)
    assert '<group id="receipt">' in text and "Thank you" not in text
    assert text.count('target-language="de"') == 2
    assert document.read_translation(text.encode(), "de").keys() >= {"order", *outputs}


def test_a_targets_codes_take_the_spelling_of_the_source():
    target = "<mrk mtype='term'>Hallo</mrk> <x id='N' />"
    document = opened("a.xlf", xliff(unit("a", 'Hi <x id="N" equiv-text="{{ n }}"/>', target)))
    assert document.found["de"]["a"].runs == ("Hallo ", document.blocks[0].source[1])


def test_angular_has_no_apostrophe_quoting():
    message = '{VAR_PLURAL, plural, one {l\'<x id="N"/> d\'or} other {<x id="N"/> d\'or}}'
    document = opened("a.xlf", xliff(unit("a", message), language=None))
    assert written(document, "it", {"a": Output(document.blocks[0].source)}).count(message) == 2


def test_a_translation_that_a_tool_has_segmented_is_read_whole():
    document = opened("a.xlf", xliff(unit("a", "One. Two."), language=None))
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    existing = xliff(unit("a", "One. Two.", marks.format("Eins.", "Zwei."))).replace(
        "<target", f"<seg-source>{marks.format('One.', 'Two.')}</seg-source><target"
    )
    assert document.read_translation(existing.encode(), "de") == {"a": Found(("Eins. Zwei.",))}
    assert written(document, "de", {"a": "Eins. Zwei."}, existing) == existing
    assert written(document, "de", {"a": "Neu."}, existing) == xliff(unit("a", "One. Two.", "Neu."))


def test_version_2_holds_control_characters_and_protects_marked_text():
    document = fixture("xliff/app2.xlf")
    assert "Moka" not in "".join(r for r in block(document, "codes").source if isinstance(r, str))
    text = written(document, "de", {"welcome#a": "a\x07b"})
    assert 'a<cp hex="0007"/>b' in text
    assert spelled(document.read_translation(text.encode(), "de")["welcome#a"].runs) == "a\x07b"


def test_a_translation_in_another_version_is_refused():
    with pytest.raises(FormatError, match="versions"):
        written(fixture("xliff/app2.xlf"), "de", {}, xliff())
