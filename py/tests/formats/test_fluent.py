import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output
from tabloc.inline.validate import problems
from tabloc.model.runs import Code
from tests.formats.cases.fluent import CASE, errors
from tests.formats.translating import pseudo_outputs


def test_values_and_attributes_are_blocks_but_keys_and_grammar_are_not():
    blocks = {block.id: block for block in CASE.document().blocks}
    assert " ".join(blocks) == "-brand title order.label story welcome welcome.title cakes pay"
    assert blocks["title"].note == "The name on the door"
    roles = [run.role for run in blocks["welcome"].source if isinstance(run, Code)]
    assert roles == ["placeholder", "open", "placeholder", "close"]


def test_default_variants_stay_the_default():
    document = CASE.document()
    text = document.write("pl", pseudo_outputs(document, "pl")).data.decode()
    assert "*[linux]" in text and "*[other]" in text and " [0] " in text
    assert text.count("*[") == 2


def test_a_translations_own_selector_and_default_survive_a_fresh_file():
    document = CASE.read(b"-app = Mail\n")
    polish = b"-app = { $case ->\n *[nom] Poczta\n  [gen] Poczty\n }\n"
    runs = document.read_translation(polish, "pl")["-app"].runs
    assert b"*[nom] Poczta" in document.write("pl", {"-app": Output(runs)}).data


@pytest.mark.parametrize("default", ["many", "other"])
def test_the_default_stands_for_the_last_category(default):
    document = CASE.read(b"n = { $n ->\n [one] {$n} file\n *[other] {$n} files\n }\n")
    russian = f"n = {{ $n ->\n [one] {{ $n }} а\n [few] {{ $n }} б\n *[{default}] {{ $n }} в\n }}"
    runs = document.read_translation(russian.encode(), "ru")["n"].runs
    assert problems(document.blocks[0].source, runs, "ru") == []


@pytest.mark.parametrize("existing", [None, b"other = x\n"])
def test_what_a_written_message_refers_to_is_written_too(existing):
    document = CASE.read(b"-app = Mail\nname = My { -app }\nhi = Hi { name }\nbye = Bye\n")
    data = document.write("de", {"hi": pseudo_outputs(document, "de")["hi"]}, existing).data
    assert b"-app = Mail\nname = My { -app }\nhi = " in data
    assert b"bye" not in data


def test_missing_values_and_attributes_are_added_in_their_place():
    document = CASE.read(b"a = A\n    .x = X\n    .y = Y\n")
    outputs = {"a": Output(("1",)), "a.x": Output(("2",))}
    data = document.write("de", outputs, b"a =\n    .y = 3\n").data
    assert data == b"a = 1\n    .x = 2\n    .y = 3\n"


def test_pruning_keeps_a_translations_own_terms():
    existing = b"-own = Post\na = { -own }\nold = Alt\n"
    data = CASE.read(b"a = Mail\n").write("de", {}, existing, prune=True).data
    assert data == b"-own = Post\na = { -own }\n"


def test_a_placeable_inside_a_tag_stays_a_placeable():
    document = CASE.read(b'a = See <a href="{ $url }">this</a>\n')
    data = document.write("de", pseudo_outputs(document, "de")).data
    assert b'<a href="{ $url }">' in data and errors(data) == []


def test_junk_is_a_located_error():
    with pytest.raises(FormatError, match='line 3: expected token: "="'):
        CASE.read(b"a = A\n\nb B\n")


def test_line_ends_that_fluent_does_not_know_are_refused():
    with pytest.raises(FormatError, match="end with CR"):
        CASE.read(b"# Note\ra = A\r")
