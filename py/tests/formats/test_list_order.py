"""Moving the items of a translation's lists."""

import json
import random

import pytest
import yaml

from tabloc.errors import FormatError
from tests.formats.keyed_steps import read, write

SOURCE = {"steps": ["First", "Second", "Third"]}


def reordered(name, source, text, orders):
    return read(name, source).reorder_lists(text.encode(), "de", orders).decode()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("en.json", '{"steps":["\\u0061","b","c"]}', '{"steps":["c","Second","\\u0061"]}'),
        (
            "en.json",
            '{"steps": [\r\n\t// A\r\n\t"a", // 1\r\n\t"b", // 2\r\n\t"c"\r\n]}',
            '{"steps": [\r\n\t"c",\r\n\t"Second",\r\n\t// A\r\n\t"a" // 1\r\n]}',
        ),
        ("en.yml", "steps: [a, b, 'c',]\n", "steps: ['c', Second, a,]\n"),
        (
            "en.yml",
            "steps:\n  # A\n  - a # 1\n\n  - b\n  - 'c'",
            "steps:\n  - 'c'\n\n  - Second\n  # A\n  - a # 1",
        ),
        ("en.yml", "steps:\n- |\n  a\n- b\n- c", "steps:\n- c\n- Second\n- |\n  a\n"),
    ],
)
def test_items_keep_their_bytes_and_comments(name, before, after):
    assert reordered(name, json.dumps(SOURCE), before, {"steps.": [2, None, 0]}) == after


def test_android_items_keep_their_bytes_and_comments():
    def array(*lines):
        items = "".join(f"\n    {line}" for line in lines)
        return f'<resources>\n  <string-array name="s">{items}\n  </string-array>\n</resources>'

    source = array("<item>A</item>", "<item>@string/b</item>", "<item>C</item>")
    before = array("<!-- A -->", "<item>'a'</item> <!-- 1 -->", "<item>c</item>")
    assert reordered("strings.xml", source, before, {"s[": [1, None, 0]}) == array(
        "<item>c</item>", "<item>@string/b</item>", "<!-- A -->", "<item>'a'</item> <!-- 1 -->"
    )
    assert reordered("strings.xml", source, before, {"s[": [1]}) == array("<item>c</item>")


def test_an_alias_is_never_parted_from_its_anchor():
    with pytest.raises(FormatError, match="anchor"):
        reordered("en.yml", json.dumps(SOURCE), "steps:\n- &x a\n- *x\n", {"steps.": [1, 0]})


def test_the_items_of_an_emptied_list_are_pruned():
    document = read("en.json", '{"steps": [], "a": "Text"}')
    assert write(document, {}, '{"steps": ["x"]}') == '{"steps": ["x"]}'
    assert write(document, {}, '{"steps": ["x"]}', prune=True) == '{"steps": []}'


@pytest.mark.parametrize(
    ("name", "dump"),
    [
        ("en.json", json.dumps),
        ("en.json", lambda value: json.dumps(value, indent=1)),
        ("en.yml", yaml.safe_dump),
        ("en.yml", lambda value: yaml.safe_dump(value, default_flow_style=True, width=20)),
    ],
)
def test_another_parser_finds_the_order_that_was_asked(name, dump):
    for seed in range(60):
        rng = random.Random(seed)

        def items(word, rng=rng):
            kinds = [f"{word} x", {"n": 1, "text": word}, [word, "y"], "two\nlines\n", 7]
            return rng.sample(kinds, rng.randint(1, 5))

        source, held = items("source"), items("held")
        order = rng.sample([*range(len(held)), *[None] * 5], rng.randint(0, len(source)))
        text = reordered(name, dump({"a": [source]}), dump({"a": [held], "z": 1}), {"a.0.": order})
        wanted = [source[at] if old is None else held[old] for at, old in enumerate(order)]
        assert yaml.safe_load(text) == {"a": [wanted], "z": 1}, seed
