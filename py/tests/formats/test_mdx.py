import pytest

from tests.formats.case import FIXTURES
from tests.formats.prose import texts, translated


def test_only_prose_is_extracted():
    assert texts("a.mdx", (FIXTURES / "mdx/page.mdx").read_text(encoding="utf-8")) == [
        "Café déjà vu",
        "Mooring a boat",
        "Plain words come first.",
        "You have ⟨0⟩ berths and ⟨1⟩one ⟨2⟩free⟨3⟩ place⟨4⟩ left.",
        "Before you start",
        "Indented words are no code",
        "What about fees?",
        "Pay at the office",
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('{items.map((i) => (\n\n  <b key="}">{i} it\'s</b>\n))}', []),
        ('<Tab value="a" label={name}>\n<>Inside</>\n</Tab>', ["Inside"]),
        ("<td>One</td>\n<td>Two</td>", ["One", "Two"]),
        ("<pre>\nnot\n\nthis\n</pre>", []),
        ("Go <Link to={a > b}>home</Link> now", ["Go ⟨0⟩home⟨1⟩ now"]),
        (
            "<A>\n\t<B>\n\t\tOne\n\t\tor\n\t</B>\n\t<B>\n\t\tTwo\n\t</B>\n</A>",
            ["One or", "Two"],
        ),
        ("<A>\n    One\n    - Two\n    ```\n    not\n    ```\n</A>", ["One", "Two"]),
        ("One\n---\nTwo\n===\nThree", ["One", "Two", "Three"]),
        ('<FileTree slot="a">\n\n- src\n  - pages/\n\n</FileTree>\n\nOne', ["One"]),
        ("<FileTree />\n\nOne\n\n<FileTree>\n- src\n</FileTree>", ["One"]),
        ("importing is a word", ["importing is a word"]),
    ],
)
def test_jsx(source, expected):
    assert texts("a.mdx", source) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a < b {c", "a \\< b \\{c"), ("import des données", "&#x69;mport des données")],
)
def test_text_cannot_become_code(text, expected):
    assert translated("a.mdx", "Words", [text]) == expected
