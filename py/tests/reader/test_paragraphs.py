"""What is sent of a paragraph, what stays, and what reaches the page."""

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabloc.reader.paragraphs import paragraphs_of
from testkit.providers import translated

TAGS = {
    *("div", "p", "a", "span", "em", "strong", "s", "code", "pre", "br", "hr", "sup", "blockquote"),
    *("ul", "ol", "li", "h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
}
ATTRIBUTES = {"class", "dir", "href", "title", "target", "rel", "start", "tabindex"}


def sent(markdown):
    return [text for paragraph in paragraphs_of(markdown) for text in paragraph.texts]


def tree(html):
    return lxml.html.fragment_fromstring(html, create_parent=True)


def shown(markdown):
    return tree("".join(paragraph.html for paragraph in paragraphs_of(markdown)))


def assert_inert(root):
    for element in root.iter():
        assert element.tag in TAGS and set(element.attrib) <= ATTRIBUTES
        assert element.get("href", "http:").lower().startswith(("http:", "https:", "mailto:"))


@pytest.mark.parametrize(
    "kept",
    [
        "`a_b * c`",
        "$x_1 + y_2$",
        "$2x$",
        "$2$",
        "$ a^2 * b^2 $",
        "$ n $",
        r"$$\sum_i a_i$$",
        r"\(a_1 * b_1 * c\)",
        r"\[ \frac{a}{b} \\ c \]",
        "https://example.org/a_b?c=d",
        "<https://example.org/x>",
        "![some chart](https://example.org/c.png)",
    ],
)
def test_code_formulas_and_addresses_are_not_sent_and_come_back_whole(kept):
    (paragraph,) = paragraphs_of(f"Take {kept} here.")
    assert paragraph.texts == ["Take <1/> here."]
    result = paragraph.translated({"Take <1/> here.": "Nimm hier <1/> dazu."})
    assert result.markdown == f"Nimm hier {kept} dazu."


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 or $10.",
        "Between $5-$10 each.",
        "It is 5$, or else 10$.",
        "Pay $5 now (about 7$).",
        "From $ 5 up (to $ 9).",
        "价格是$5，折扣后是4$。",
    ],
)
def test_prices_are_not_formulas(text):
    assert sent(text) == [text]


@pytest.mark.parametrize(
    "block",
    [
        "```python\nprint('some words')\n\n# more words\n```",
        "$$\nalpha\n- beta\n\n= gamma\n$$",
        "\\[\nalpha\n=\nbeta\n\\]",
        "\\begin{align}\nalpha &= beta\n\\end{align}",
    ],
)
def test_blocks_of_code_and_formulas_are_not_sent(block):
    markdown = f"So we get:\n{block}\nas wanted."
    assert sent(markdown) == ["So we get:", "as wanted."]
    assert shown(markdown).find("pre").text in block


def test_structure_and_link_addresses_stay():
    markdown = (
        "## A title\n\n1. Read [the guide][g] **now**\n2. Rest\n\n> First line.\n> Second line\n"
        "> wraps here.\n\n| Name |\n|--:|\n| One cell |\n\n[g]: https://example.org/guide"
    )
    results = {text: translated(text, "de") for text in sent(markdown)}
    parts = [p.translated(results) or p for p in paragraphs_of(markdown)]
    assert [part.markdown for part in parts] == [
        "## de0 A TITLE",
        "1. de0 READ [THE GUIDE][g] **NOW**\n2. de0 REST",
        "> de0 FIRST LINE.\n> de0 SECOND LINE WRAPS HERE.",
        "| de0 NAME |\n|--:|\n| de0 ONE CELL |",
        "[g]: https://example.org/guide",
    ]
    assert tree(parts[1].html).find(".//a").get("href") == "https://example.org/guide"


def test_bold_needs_no_spaces_in_chinese():
    assert sent("**注意：**这里有**“问题”**了") == ["<1>注意：</1>这里有<2>“问题”</2>了"]


def test_html_scripts_and_images_are_inert():
    root = shown(
        '<script>alert(1)</script> <img src="https://example.org/a.png" onerror="x()">\n\n'
        "[one](javascript:alert(1)) [two](JaVa&#x53;cript:x) <javascript:x> [three](#/project/x)"
        ' [four](data:text/html,x) ![chart"><b>](https://example.org/b.png)\n\n```"><b>\n<i>\n```'
    )
    assert_inert(root)
    assert "<script>alert(1)</script>" in root.text_content()
    assert "one two javascript:x three four" in root.text_content()


def test_a_reply_is_only_text():
    (paragraph,) = paragraphs_of("Some words")
    answer = "# <b>fett</b> *und* `so`"
    root = tree(paragraph.translated({"Some words": answer}).html)
    assert (root.text_content(), [e.tag for e in root.iter()]) == (answer, ["div", "p"])


def test_a_reply_that_markdown_cannot_hold_leaves_the_original():
    (paragraph,) = paragraphs_of("Some words")
    assert paragraph.translated({"Some words": "[a](b)"}) is None
    assert paragraph.is_garbled


def test_long_lists_are_cut_and_deep_ones_are_shown_as_they_are():
    parts = paragraphs_of("\n".join(f"{n}. Item" for n in range(1, 121)))
    assert [tree(part.html)[0].get("start") for part in parts] == ["1", "51", "101"]
    assert "the end" in shown(">" * 300 + " the end").text_content()


PIECES = [
    *(
        "word",
        "Two words",
        "中文",
        " ",
        "\n",
        "\n\n",
        "\t",
        "    ",
        "\0",
        "\ufeff",
        "\u2028",
        "\x0c",
    ),
    *("*", "**", "_", "~~", "`", "```", "$", "$$", r"\(", r"\)", r"\[", r"\]", "\\", "&amp;"),
    *("[", "]", "](javascript:x)", "![", "[^1]", "[^1]: ", "[a]: ", "<", ">", "<b>", "<br>", '"'),
    *("- ", "1. ", "# ", "|", "|-|\n", "---", "<1/>", "https://example.org", ": "),
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_markdown_is_shown_safely_and_loses_nothing(markdown):
    paragraphs = paragraphs_of(markdown)
    kept = "".join("".join(paragraph.markdown for paragraph in paragraphs).split())
    assert kept.startswith("".join(markdown.split()))
    for paragraph in paragraphs:
        result = paragraph.translated({text: translated(text, "de") for text in paragraph.texts})
        html = paragraph.html + (result.html if result else "")
        assert_inert(tree(f"<p></p>{html}".replace("\x0c", "")))
