import pytest

from tabloc.errors import TablocError
from tabloc.model.runs import joined
from tabloc.project.editing.edits import save_edit
from tabloc.project.editing.formatting import change_addresses, emphases, links_of
from tabloc.project.exporting.files import export_files
from tests.formats import word
from tests.formats.independent import xml_root
from tests.support import add, downloads, rows

CUE = "1\n00:00:01,000 --> 00:00:03,000\n{}\n"


async def only_row(project, name, content):
    await add(project, {name: content})
    (row,) = (await rows(project)).values()
    return row, emphases(row.block, project.files.at(name).format, "de")


@pytest.mark.parametrize(
    ("name", "content", "written"),
    [
        ("a.md", "Boil the water\n", "**Koche** das *Wasser*"),
        ("a.html", "<p>Boil the water</p>", "<strong>Koche</strong> das <em>Wasser</em>"),
        ("a.srt", CUE.format("Boil the water"), "<b>Koche</b> das <i>Wasser</i>"),
        ("en.json", {"a": "Boil <u>the</u> water"}, "<b>Koche</b> das <i>Wasser</i>"),
        (
            "values/strings.xml",
            '<resources><string name="a">Boil the water</string></resources>',
            "<b>Koche</b> das <i>Wasser</i>",
        ),
    ],
)
async def test_a_persons_emphasis_reaches_the_download(project, name, content, written):
    row, pairs = await only_row(project, name, content)
    (b, end_b), (i, end_i) = pairs["bold"], pairs["italic"]
    text = (b, "Koche", end_b, " das ", i, "Wasser", end_i)
    assert await save_edit(project, "de", row.id, [text], confirm=True) == []
    (file,) = (await downloads(project)).values()
    assert written in file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en.json", {"a": "Boil the water"}),
        ("a.txt", "Boil the water\n"),
        ("a.html", '<img src="a.png" alt="Boil the water">'),
        ("a.html", "<title>Boil the water</title>"),
    ],
)
async def test_none_is_offered_where_its_marks_would_show(project, name, content):
    assert (await only_row(project, name, content))[1] == {}


async def test_word_gets_bold_and_italics_on_top_of_the_paragraphs_look(project):
    body = "<w:p>" + word.run("Boil the water", '<w:b w:val="0"/><w:caps/>') + "</w:p>"
    row, pairs = await only_row(project, "a.docx", word.build(body))
    (b, end_b), (i, end_i) = pairs["bold"], pairs["italic"]
    text = ("Koche ", b, "das ", i, "Wasser", end_i, end_b)
    assert await save_edit(project, "de", row.id, [text]) == []
    (file,) = await export_files(project)
    root = xml_root(word.unzipped(file.data)["word/document.xml"])
    looks = {
        run.find(f"{word.W}t").text: [
            p.tag.removeprefix(word.W) + p.get(f"{word.W}val", "") for p in run[0][:-1]
        ]
        for run in root.iter(f"{word.W}r")
    }
    assert looks == {"Koche ": ["b0", "caps"], "das ": ["b", "caps"], "Wasser": ["b", "i", "caps"]}


@pytest.mark.parametrize(
    ("name", "content", "written"),
    [
        ("a.md", "See [the shop](/en/shop) now\n", '[the shop](/de/a%20%28b%29?x="&y)'),
        ("a.mdx", "See [the shop](</en/shop>) now\n", '[the shop](</de/a%20%28b%29?x="&y>)'),
        (
            "a.html",
            "<p>See <a id=s href=/en/shop>it</a> now</p>",
            'href="/de/a (b)?x=&quot;&amp;y">',
        ),
        ("en.json", {"a": "See <a href='/en/shop'>it</a>"}, "href='/de/a (b)?x=&quot;&amp;y'>"),
    ],
)
async def test_a_links_address_is_changed_and_stays_an_address(project, name, content, written):
    row, _ = await only_row(project, name, content)
    await save_edit(project, "de", row.id, [joined(("Nun ", *row.block.source))])
    assert [link.address for link in links_of(row.block.source)] == ["/en/shop"]
    for bad in ("", "JavaScript:go()"):
        with pytest.raises(TablocError):
            await change_addresses(project, "de", row.id, {"/en/shop": bad})
    await change_addresses(project, "de", row.id, {"/en/shop": '/de/a (b)?x="&y'})
    (file,) = (await downloads(project)).values()
    assert written in file
