import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import UNDECLARED, Output, ReadOptions, Shape
from tabloc.formats.registry import read_document
from tests.formats.cases.csv import CASE, rows

HALLO = {"hi": Output(("Hallo",))}


def read(text, **settings):
    return read_document(text.encode(), ReadOptions("texts.csv", settings=settings))


def contents(document):
    return [(block.id, block.source) for block in document.blocks]


@pytest.mark.parametrize(
    "text",
    [
        'key,en\nhi,"Hello, you"\n',
        "key;en\nhi;Hello, you\n",
        "key; en\nhi; Hello, you\n",
        "KEY\tEN\nhi\tHello, you",
        "sep=|\nkey|en\nhi|Hello, you\n",
        "Texts, March\n\nkey;English\n;\nhi;Hello, you\n",
        'Our texts,,\n,,\nString ID,Source (en-US),Notes\nhi,"Hello, you",\n',
        'Comment,Text,Name\n,"Hello, you",hi\n',
        ',en\nhi,"Hello, you"\n',
        "Our texts\nhi;Hello, you\n",
        'id,key,en\nhi,1,"Hello, you"\n',
    ],
)
def test_tables_as_people_save_them(text):
    assert contents(read(text)) == [("hi", ("Hello, you",))]


def test_notes_lengths_and_every_language_are_read():
    document = CASE.document()
    assert (document.blocks[0].note, document.blocks[0].max_length) == ("The name on the door", 20)
    assert document.found["fr"]["title"].runs == ("Le café",)
    assert read("id,en,id\nhi,Hello,Halo\n").found.keys() == {"id"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Title\nkey;en_US\nhi;Hello\n\nx;Bye", "Title\nkey;en_US;pt_BR\nhi;Hello;Hallo\n\nx;Bye;"),
        ('"key","en"\n"hi","Hello"\n', '"key","en","pt-BR"\n"hi","Hello","Hallo"\n'),
        ("key,en,pt_BR,fr\nhi,Hello\n", "key,en,pt_BR,fr\nhi,Hello,Hallo\n"),
        ("key,value\nhi,Hello\nx,Bye\n", "key,value\nhi,Hallo\nx,Bye\n"),
        (
            "id,source,target\nhi,Hello,\nx,Bye,Adieu\n",
            "id,source,target\nhi,Hello,Hallo\nx,Bye,\n",
        ),
    ],
)
def test_where_a_translation_goes(before, after):
    assert read(before).write("pt-BR", HALLO).data.decode() == after


@pytest.mark.parametrize("limit", ["20", "20.0", "2.00E+01", "max. 20 characters"])
def test_a_length_limit_as_spreadsheets_spell_it(limit):
    assert read(f"key,en,limit\nhi,Hello,{limit}\n").blocks[0].max_length == 20


def test_a_new_column_is_named_like_the_others():
    data = read("Key,English\nhi,Hello\n").write("de", HALLO).data
    assert data == b"Key,English,German\nhi,Hello,Hallo\n"


def test_a_regional_variant_does_not_replace_the_source():
    data = read("key,en\nhi,Color\n").write("en-GB", {"hi": Output(("Colour",))}).data
    assert data == b"key,en,en-GB\nhi,Color,Colour\n"


@pytest.mark.parametrize("first", ["Name,Name", "Source,Quelle", "English,Englisch", "No,no"])
def test_a_first_row_of_data_is_not_taken_for_a_header(first):
    document = read(f"{first}\nSave,Save\n")
    assert (document.shape, len(document.blocks)) == (Shape.MONOLINGUAL, 2)


def test_pairs_of_quotes_that_were_not_doubled():
    assert read('a,"Say "hi" now"\nb,Bye\n').blocks[0].source == ('Say "hi" now',)


def test_rows_are_merged_into_a_file_with_other_columns():
    document = read("key,en,note\na,One,n1\nhi,Hello,n2\n")
    data = document.write("de", HALLO, b"key;de;en\nold;Alt;Old\na;Eins;One\n", prune=True).data
    assert data == b"key;de;en\na;Eins;One\nhi;Hallo;Hello\n"


def test_a_list_of_texts_is_keyless():
    with pytest.raises(FormatError, match="line 1: most rows have one cell"):
        read("Hello, you\nBye\nSee you\nLater\n")
    document = read('"Hello, you"\nBye\nSee you\nLater\n')
    assert document.shape is Shape.KEYLESS
    assert document.blocks[0].source == ("Hello, you",)


def test_the_user_chooses_where_it_is_ambiguous():
    text = "ref,alpha,beta\nhi,Hello,Salut\n"
    with pytest.raises(FormatError, match=r"line 1: .*source_column.*2 'alpha'"):
        read(text)
    document = read(text, key_column="1", source_column="Alpha", target_column="beta")
    assert contents(document) == [("hi", ("Hello",))]
    assert document.found[UNDECLARED]["hi"].runs == ("Salut",)
    with pytest.raises(FormatError, match="note_column is '9'"):
        read(text, source_column="2", note_column="9")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("key,en\nhi,Hello, you\n", "line 2: this row has more cells"),
        ('key,en\na,A\nhi,"Hello\n', "line 3: a cell's opening quote"),
        ("Order now,,x\nBye,Tschüss\n", "line 1: no header says"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        read(text)


@pytest.mark.parametrize("source", ["Hello", "- item", "=A1"])
@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+x|y!z", "@f(1)", " =1", "\tx", "'=1"])
def test_a_translation_cannot_become_a_formula(source, text):
    document = read(f"key,en\nhi,{source}\n")
    data = document.write("de", {"hi": Output((text,))}).data
    assert data.endswith(f",'{text}\n".encode())
    assert document.read_translation(data, "de")["hi"].runs == (text,)


def test_a_dash_that_the_source_has_is_not_guarded():
    data = read("key,en\nhi,- item\n").write("de", {"hi": Output(("- Punkt",))}).data
    assert rows(data)[1][2] == "- Punkt"


def test_no_column_is_added_to_a_translation_that_has_no_header_to_name_it():
    with pytest.raises(FormatError, match="line 1: the source has a header"):
        read("key,en\nhi,Hello\n").write("de", HALLO, b"hi,Hallo\n")
