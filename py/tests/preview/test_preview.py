import html5lib
import pytest

from tabloc.errors import TablocError
from tabloc.formats.registry import format_by_name
from tabloc.preview import page
from tabloc.preview.marks import MARK
from tabloc.preview.page import preview
from tabloc.project.editing.edits import save_edit
from tests.support import add, edit, rows

GUIDE = """---
title: The guide
---

# Welcome {#start}

**"Bold"** start, with ![a chart](https://img.example/c.png) and a note.[^1]

| Name | Use |
|---|---|
| Kettle | Boiling |

```sh
echo <hello>
```

[^1]: The small print.
"""
ACTIVE = """<html><head><title>A page</title><base href="https://x.example/">
<link rel="preconnect" href="https://x.example">
<meta http-equiv="refresh" content="0;url=//x.example">
<style>@import "//x.example/a.css"; p { color: red; background: url(//x.example/b.png) }</style>
<script>document.write("<p>x.example</p>")</script></head>
<body onload="go()"><p style="background: URL('//x.example/c')" onclick="go()">Some
<a href="//x.example" ping="//x.example">text</a></p><iframe src="//x.example"></iframe>
<svg><image href="//x.example/d"/><style><img src="//x.example"></style></svg>
<form action="//x.example"><input type="image" src="//x.example" placeholder="Your name"></form>
<video poster="//x.example"></video><object data="//x.example"></object>
<table background="//x.example"><tr><td>A cell</td></tr></table></body></html>
"""


async def shown(project, name, content):
    await add(project, {name: content})
    return await again(project, name)


async def again(project, name):
    result = await preview(project, project.files.at(name).id, "de")
    return result, html5lib.parse(result.html, treebuilder="lxml", namespaceHTMLElements=False)


def texts(tree, path):
    return ["".join(element.itertext()) for element in tree.xpath(path)]


async def test_markdown_is_rendered_with_each_text_under_its_row(project):
    _, tree = await shown(project, "guide.md", GUIDE)
    assert texts(tree, "//h1") == ["Welcome"]
    assert texts(tree, "//strong") == ['"Bold"']
    assert texts(tree, "//td") == ["Kettle", "Boiling"]
    assert texts(tree, "//pre") == ["echo <hello>\n"]
    assert texts(tree, "//*[@data-was='img']") == ["a chart"]
    found = await rows(project)
    assert set(tree.xpath("//@data-row")) == {str(row.id) for row in found.values()}

    heading = next(row for row in found.values() if row.block.source == ("Welcome",))
    await edit(project, heading.block.id, "<img src=x> & *Willkommen*")
    _, tree = await again(project, "guide.md")
    path = f"//h1/*[@data-row={heading.id}][not(@data-untranslated)]"
    assert texts(tree, path) == ["<img src=x> & *Willkommen*"]


async def test_a_draft_with_a_tag_left_open_shows_as_its_source(project):
    await add(project, {"a.html": "<p>One <b>two</b> three</p><p>Four</p>"})
    row = next(iter((await rows(project)).values()))
    await save_edit(project, "de", row.id, [("Eins ", row.block.source[1], "zwei")])
    _, tree = await again(project, "a.html")
    assert texts(tree, "//p") == ["One two three", "Four"]
    assert texts(tree, "//b") == ["two"]


@pytest.mark.parametrize("name", ["page.html", "page.md"])
async def test_nothing_that_loads_or_runs_is_left(project, name):
    result, tree = await shown(project, name, ACTIVE)
    assert "x.example" not in result.html
    assert "go()" not in result.html
    assert "url(" not in result.css
    assert "@import" not in result.css
    assert "color: red" in result.css
    assert {"A page", "Your name", "A cell"} <= set(texts(tree, "//*[@data-row]"))


async def test_a_page_in_a_legacy_encoding(project):
    data = '<meta charset="shift_jis"><p>日本語のページです。</p>'.encode("cp932")
    _, tree = await shown(project, "page.html", data)
    assert texts(tree, "//*[@data-row]") == ["日本語のページです。"]


async def test_a_huge_file_is_refused(project, monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES", 100)
    with pytest.raises(TablocError, match="no preview"):
        await shown(project, "guide.md", GUIDE)


async def test_every_text_of_real_files_can_be_found(project, corpus):
    for path in (*(corpus / "markdown").iterdir(), *(corpus / "html").iterdir()):
        name = f"doc{len(project.files.all())}{path.suffix}"
        assert format_by_name(name)
        result, tree = await shown(project, name, path.read_bytes())
        found = " ".join(tree.xpath("//@data-row | //@data-holds")).split()
        wanted = project.blocks.translatable_rows(project.files.at(name).id)
        lost = project.blocks.at_rows(sorted(set(wanted) - set(map(int, found))))
        assert [stored.block.source for stored in lost] == [], path.name
        assert not MARK.search(result.html), path.name
