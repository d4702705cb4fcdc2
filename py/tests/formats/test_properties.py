import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output
from tabloc.model.runs import spelled
from tests.formats.cases.properties import CASE
from tests.formats.independent import run_consumer
from tests.formats.test_shared_escaping import AWKWARD
from tests.formats.translating import pseudo_outputs


def java_values(files):
    """For each file, its values in the order of their keys."""
    named = {f"{number}.properties": data for number, data in enumerate(files)}
    program = {"Dump.java": CASE.fixture("Dump.java")}
    result = run_consumer(["java", "Dump.java", *named], named | program)
    assert result.returncode == 0, result.stderr
    return [
        [bytes.fromhex(value).decode("utf-16-be") for value in line.split(",")[:-1]]
        for line in result.stdout.splitlines()
    ]


def write(source, text, existing=None):
    return CASE.read(source).write("de", {"a": Output((text,))}, existing).data


def test_java_reads_awkward_values_back():
    sources = [b"a=x", b"a x\n", "a:é\n".encode(), "a = Café déjà vu\n".encode("latin-1")]
    texts = [*AWKWARD.values(), "= first", ": first", "Grüße"]
    files = [write(source, text) for source in sources for text in texts]
    files += [write(b"a=x", "=y", b"a"), write(b"b=x\na=x", "y", b"b=z\\")]
    assert java_values(files) == [*([text] for text in texts * len(sources)), ["=y"], ["y", "z"]]


def test_java_reads_the_same_texts_from_real_files(corpus):
    documents = [CASE.read(path.read_bytes()) for path in sorted(corpus.glob("properties/*"))]
    translated = [d.write("pl", pseudo_outputs(d, "pl")).data for d in documents]
    documents += map(CASE.read, translated)
    for document, values in zip(documents, java_values(d.data for d in documents), strict=True):
        ours = [spelled(block.source) for block in sorted(document.blocks, key=lambda b: b.id)]
        # Apostrophes are MessageFormat's quoting, which Properties leaves in.
        theirs = [value.replace("'", "") for value in values if value]
        assert [text.replace("'", "") for text in ours] == theirs


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (b"a=x", b"a=\\u00fc\\u0142"),
        (b"a=\\u00E9", b"a=\\u00FC\\u0142"),
        ("a=é".encode(), "a=üł".encode()),
        (b"a=Caf\xe9 au lait", b"a=\xfc\\u0142"),
        ("# ©\na=x".encode(), "# ©\na=\\u00fc\\u0142".encode()),
    ],
)
def test_other_letters_are_written_in_the_files_own_way(source, expected):
    assert write(source, "üł") == expected


def test_apostrophes_are_doubled_only_where_there_are_arguments():
    document = CASE.read(b"a=It''s {0}\nb=It's here\n")
    a, b = (block.source for block in document.blocks)
    assert (a[0], b) == ("It's ", ("It's here",))
    outputs = {"a": Output(("C'est ", a[1])), "b": Output(("C'est ici",))}
    assert document.write("fr", outputs).data == b"a=C''est {0}\nb=C'est ici\n"


def test_notes_leave_out_licences_and_disabled_entries():
    document = CASE.read(b"# Copyright Us\na=x\n# old=Text\n# A button\nb=y\n# Apart\n\nc=z\n")
    assert [block.note for block in document.blocks] == ["", "A button", ""]


def test_untranslated_entries_are_left_out_and_new_ones_join_their_neighbours():
    document = CASE.read(b"a=1x\nb=2x\nc=3x\n")
    outputs = {"a": Output(("A",)), "c": Output(("C",))}
    assert document.write("de", outputs).data == b"a=A\nc=C\n"
    existing = b"# Mine\r\nb=B\r\nold=O"
    assert document.write("de", outputs, existing).data == b"# Mine\r\na=A\r\nb=B\r\nc=C\r\nold=O"
    assert document.write("de", outputs, existing, prune=True).data.endswith(b"b=B\r\nc=C")


def test_a_malformed_escape_names_its_line():
    with pytest.raises(FormatError, match=r"line 2: \\u must"):
        CASE.read(b"a=x\nb=C:\\users\n")
