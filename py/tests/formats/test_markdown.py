import random

import pytest

from tabloc.formats.base import Output
from tabloc.model.runs import joined, plain_text
from tests.formats.cases._prose import structure
from tests.formats.prose import read, target, texts, translated


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("One sentence\nover two lines.", ["One sentence over two lines."]),
        ("> [!TIP]  \n> Be *quick*", ["Be ⟨0⟩quick⟨1⟩"]),
        ("- [ ] Buy rope\n-\tTabbed\n\titem", ["Buy rope", "Tabbed item"]),
        ("# Title {#id}\n## Other[[id]]\n### C# ###", ["Title", "Other", "C#"]),
        ("    code\n\n```\nfence\n```\n\n$$\na = b\n\nc\n$$", []),
        ("Let $x_1 + y$ cost $5 or $10", ["Let ⟨0⟩ cost $5 or $10"]),
        ("See <https://a.example> or https://b.example/x_y.", ["See ⟨0⟩ or ⟨1⟩."]),
        ("Hi {{ user.name }} :wave:[^1]\n\n[^1]: A note", ["Hi ⟨0⟩ ⟨1⟩⟨2⟩", "A note"]),
        ("{% if a %}\nYes\n{% else %}\nNo\n{% endif %}", ["Yes", "No"]),
        ("{% highlight c %}\nint a;\n\nint b;\n{% endhighlight %}", []),
        ("Read [this]({{ site.url }}/a) now", ["Read ⟨0⟩this⟨1⟩ now"]),
        ("Read [this][elsewhere] now", ["Read [this]⟨0⟩ now"]),
        ("Use <code>a *b*</code> here", ["Use ⟨0⟩ here"]),
        ('<div translate="no">\n\nBrand\n\n</div>\n\nAfter', ["After"]),
        ("<details>\n<summary>More</summary>\n\nInside\n</details>", ["More", "Inside"]),
        ("[//]: # (a comment)\n\n<!-- another -->", []),
        (":::note[My title]\nBody\n:::", ["My title", "Body"]),
        ("Fish &amp; chips \\* 2", ["Fish & chips * 2"]),
        ("---\nJust words\n---\n", ["Just words"]),
        ("---\ntitle: Home\nlayout: page\nhero:\n  tagline: Fast\n---\n", ["Home", "Fast"]),
        ('+++\ntitle = "Home"\nslug = "home"\n+++\n', ["Home"]),
    ],
)
def test_what_is_extracted(source, expected):
    assert texts("a.md", source) == expected


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        (
            "a",
            "snake_case, 2 * 3 < 7 & [x] costs $5 #1!",
            "snake_case, 2 * 3 < 7 & [x] costs $5 #1!",
        ),
        ("a", "*x* and [y] z_z", "\\*x\\* and [y] z_z"),
        ("a", "1. Mai", "1\\. Mai"),
        ("# a", "1. Mai #", "# 1. Mai \\#"),
        ("a", "> x\n\n# y", "\\> x # y"),
        ("- a", "[ ] x", "- \\[ ] x"),
        ("a", "1~2 と 3~4", "1&#x7E;2 と 3&#x7E;4"),
        ("| a |\n|-|", "x|y", "| x\\|y |\n|-|"),
        ("> a  \n> b", "x ⟨0⟩ - y", "> x  \n> \\- y"),
        ("a **b** c", "x⟨0⟩ y ⟨1⟩z", "x **y** z"),
        ("a _b_ c", "これは⟨0⟩大事⟨1⟩です", "これは*大事*です"),
        ("**a:** b", "⟨0⟩注意：⟨1⟩これ", "**注意：**&#x3053;れ"),
        ("a [b](u)", "x!⟨0⟩y⟨1⟩", "x\\![y](u)"),
        ("a https://a.example b", "⟨0⟩を参照", "https://a.example を参照"),
        ("[a] b\n\n[a]: u", "⟨0⟩x⟨1⟩ y", "[x][a] y\n\n[a]: u"),
        ("[a][] b\n\n[a]: u", "⟨0⟩a⟨1⟩ y", "[a][] y\n\n[a]: u"),
        ("![a]\n\n[a]: u", "x", "![x][a]\n\n[a]: u"),
        ("---\ntitle: a\nlang: en\n---\n", "x: y", '---\ntitle: "x: y"\nlang: de\n---\n'),
    ],
)
def test_text_is_escaped_only_where_it_would_be_misread(source, text, expected):
    assert translated("a.md", source, [text]) == expected


def test_a_block_with_no_output_keeps_its_bytes_but_for_the_texts_inside_its_codes():
    source = '> One  ![a](u "b")\r\n> two &amp; \\*\r\n\r\nThree\r\n'
    assert translated("a.md", source, [None, "x", None, "y"]) == (
        '> One  ![x](u "b")\r\n> two &amp; \\*\r\n\r\ny\r\n'
    )


def test_images_keep_their_own_text_when_they_change_places():
    source = "First ![a](u) then ![b](u)"
    assert translated("a.md", source, ["⟨1⟩ nach ⟨0⟩", "x", "y"]) == "![y](u) nach ![x](u)"


def test_in_page_links_follow_their_headings():
    source = (
        "# Set up\n# Set up\n# Kept {#kept}\n# Use `go`\n\n"
        '[a](#set-up) [b](#set-up-1) [c](#kept) [d][e] [f](#gone) <a href="#use-go">g</a>\n\n'
        "[e]: #set-up\n"
    )
    written = translated("a.md", source, ["Über uns?", "Über uns?", "Fest", "Nimm ⟨0⟩", None])
    assert written.split("\n\n", 1)[1] == (
        '[a](#über-uns) [b](#über-uns-1) [c](#kept) [d][e] [f](#gone) <a href="#nimm-go">g</a>\n\n'
        "[e]: #über-uns\n"
    )
    assert read("a.md", written).blocks[-1].source == read("a.md", source).blocks[-1].source


def test_a_translation_that_markdown_cannot_hold_is_not_written():
    document = read("a.md", "[a](u) and [b](v)")
    [block] = document.blocks
    written = document.write("de", {block.id: Output(target(block, "⟨0⟩x ⟨2⟩y⟨3⟩⟨1⟩"))})
    assert written.data == document.data
    assert "breaks the markup" in written.notices[0]


def test_broken_front_matter_is_left_with_a_notice():
    document = read("a.md", '---\ntitle: "open\n---\nBody')
    assert [block.source for block in document.blocks] == [("Body",)]
    assert "front matter" in document.notices[0]


def test_no_text_between_the_codes_changes_the_token_structure():
    rng = random.Random(0)
    sources = ["a **b** c *d* e", "a _b_ c ~~d~~ e", "a [b](u) c `x` d [r] e", "a ***b*** c"]
    places = ["{}", "- {}", "# {}", "{}\n---", "h | h\n-|-\n{} | z"]
    words = [*'*_`[]()<>!#&\\|~$-+=:."{}^ \n「」', "1.", "word", "日本", "&amp;", "r", "<a>"]
    for _ in range(300):
        source = f"z\n\n{rng.choice(places).format(rng.choice(sources))}\n\n[r]: u\n"
        document = read("a.md", source)
        block = next(b for b in document.blocks if plain_text(b.source).startswith("a"))
        runs = joined(
            "".join(rng.choices(words, k=rng.randrange(4))) if isinstance(run, str) else run
            for run in block.source
        )
        written = document.write("de", {block.id: Output(runs)})
        assert written.notices == ()
        assert sorted(structure(written.data.decode())) == sorted(structure(source)), runs
