"""PHP, JavaScript, TOML and INI, as the programs that load them see them."""

import configparser
import json
import re
import tomllib
from itertools import compress
from pathlib import Path

import pytest

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.runs import spelled
from tests.formats.independent import run_consumer
from tests.formats.translating import pseudo_outputs

TEXTS = [
    "$a {$b} ${c}",
    "`'\"",
    "?> <?php",
    "a\nb\r\nc",
    "\\",
    "\\' \\n",
    "*/ // #",
    "\u2028é😀",
    '"""',
]


def read(name, text):
    return read_document(text.encode(), ReadOptions(name, settings={"syntax": "java-plain"}))


def written(name, source, texts, existing=None):
    outputs = {key: Output((text,)) for key, text in texts.items()}
    return read(name, source).write("de", outputs, existing and existing.encode()).data


def awkward(name, frame, entry, quotes):
    texts = {f"k{number}": text for number, text in enumerate(TEXTS * len(quotes))}
    entries = (entry % (key, quotes[at // len(TEXTS)] % "Text") for at, key in enumerate(texts))
    source = frame % "".join(entries)
    return texts, [written(name, source, texts, existing) for existing in (None, frame % "")]


@pytest.mark.parametrize(
    ("frame", "entry"),
    [
        ("<?php $lang = [%s];", "'%s' => %s,"),
        ("<?php $lang = array(\n%s);\n?>", "  '%s' => %s, # note\n"),
        ("<?php\n%s?>\n", "$lang['%s'] = %s;\n"),
    ],
)
def test_php_reads_what_was_typed(frame, entry):
    texts, files = awkward("en.php", frame, entry, ["'%s'", '"%s"', "'A ' . '%s'", "<<<X\n%s\nX"])
    for data in files:
        program = "require 'de.php'; echo json_encode($lang);"
        assert json.loads(run_consumer(["php", "-r", program], {"de.php": data}).stdout) == texts


def test_node_reads_what_was_typed():
    quotes = ["'%s'", '"%s"', "`%s`", "'A ' + '%s'"]
    texts, files = awkward("en.js", "module.exports = {\n%s}", "  %s: %s,\n", quotes)
    for data in files:
        command = ["node", "-p", "JSON.stringify(require('./de.js'))"]
        assert json.loads(run_consumer(command, {"de.js": data}).stdout) == texts


@pytest.mark.parametrize(
    "frame",
    [
        "export default %s as const",
        "import type { A } from './a'\nconst en: Record<string, A> = %s\nexport default en",
        "export const en = %s satisfies A",
        "const r = /['{]/\nexport default defineMessages<A>(%s)",
        "const en = Object.freeze(%s); export { en as default }",
    ],
)
def test_code_in_a_module_is_left_alone_and_named(frame):
    source = frame % "{ ...base, a: 'Text', f: (n) => `${n} of ${`}`}`, g(a, b) { return 1 } }"
    document = read("en.ts", source)
    assert [block.id for block in document.blocks] == ["a"]
    assert "'...base', 'f', 'g'" in document.notices[0]
    assert written("en.ts", source, {"a": "Neu"}).decode() == source.replace("Text", "Neu")


def test_tomllib_reads_what_was_typed():
    texts, files = awkward("en.toml", "# A\n%s", "%s = %s\n", ["'%s'", '"%s"', '"""\n%s"""'])
    assert [tomllib.loads(data.decode()) for data in files] == [texts, texts]


TOML_PARTS = ['a = "A"\n', 'd.x = "X"\n', 'd.y = "Y"\n', '[t]\nk = "K"\n', '[t.u]\nv = "V"\n']
TOML_PARTS += ['[t.w]\nv = "V"\ni = { j = "J" }\n', '[z]\nother = "Z"\n']


def test_a_new_toml_key_lands_in_its_own_table_whatever_the_file_has():
    source = "".join(TOML_PARTS)
    texts = {block.id: spelled(block.source) for block in read("en.toml", source).blocks}
    for mask in range(1, 1 << len(TOML_PARTS)):
        existing = "".join(part for at, part in enumerate(TOML_PARTS) if mask >> at & 1)
        data = written("en.toml", source, texts, existing).decode()
        assert tomllib.loads(data) == tomllib.loads(source), existing


def test_a_toml_plural_gets_its_languages_forms():
    document = read_document(
        b'[n]\none = "{{.Count}} file"\nother = "{{.Count}} files"\n', ReadOptions("en.toml")
    )
    assert document.syntax.name == "go-i18n"
    for existing in (None, b'n = "Stary"\n', b'[n]\nother = "Stary"'):
        data = document.write("pl", pseudo_outputs(document, "pl"), existing).data
        assert list(tomllib.loads(data.decode())["n"]) == ["one", "few", "many", "other"]


@pytest.mark.parametrize("existing", [None, "[b]\nz = Alt\n", "[a]\n", "[a]\ny = Alt"])
def test_configparser_finds_each_key_in_its_section(existing):
    texts = {"a.x": "Eins\nZwei = 2", "a.y": '"Drei"; #', "b.z": "Vier"}
    parser = configparser.RawConfigParser()
    source = "[a]\nx = One\ny = Two\n\n[b]\nz = Three\n"
    parser.read_string(written("en.ini", source, texts, existing).decode())
    assert {f"{s}.{k}": v for s in parser.sections() for k, v in parser[s].items()} == texts


def test_giteas_and_joomlas_quoting():
    assert written("locale_en-US.ini", "a = Text", {"a": '"Zitat"'}) == b'a = `"Zitat"`'
    assert written("en-GB.ini", 'A="Text"', {"A": '"Zitat"\n'}) == rb'A="\"Zitat\"\n"'


def test_a_table_with_a_hash_stands_for_the_sources_bare_text():
    source, existing = 'a = "Text"\nb = "More"\n', '[a]\nhash = "sha1-0"\nother = "Alt"\n'
    assert read("en.toml", source).read_translation(existing.encode(), "de")["a"].runs == ("Alt",)
    data = written("en.toml", source, {"a": "Neu", "b": "Mehr"}, existing)
    assert tomllib.loads(data.decode()) == {"a": {"hash": "sha1-0", "other": "Neu"}, "b": "Mehr"}


def test_typescript_compiles_what_was_typed():
    frame = "const en = {\n%s} satisfies Record<string, string>\nexport default en"
    _, files = awkward("en.ts", frame, "  %s: %s,\n", ["'%s'", '"%s"', "`%s`"])
    named = {f"de{number}.ts": data for number, data in enumerate(files)}
    compiler = Path(__file__).parents[3] / "static/node_modules/.bin/tsc"
    result = run_consumer([str(compiler), "--noEmit", "--strict", *named], named)
    assert result.returncode == 0, result.stdout


ARRAY_PARTS = [
    'a = "A"\n',
    '[[s]]\nt = "T"\n',
    'u = "U"\n',
    '[s.m]\nv = "V"\n',
    '[[s.in]]\nw = "W"\n',
    '[[s.in]]\nw = "X"\nn = 1\n',
    '[z.y]\nk = "K"\n',
    '# Second\n[[s]]\nt = "Y"\n[s.m]\nv = "Z"\n',
]


def test_an_array_of_tables_changes_only_its_strings():
    source = "".join(ARRAY_PARTS)
    texts = {block.id: spelled(block.source) * 2 for block in read("en.toml", source).blocks}
    assert {"s.0.t", "s.0.in.1.w", "s.1.m.v"} < texts.keys()
    assert written("en.toml", source, texts).decode() == re.sub(r'"(\w)"', r'"\1\1"', source)


def test_an_array_of_tables_gains_what_it_lacks_whatever_the_file_has():
    source = "".join(ARRAY_PARTS)
    texts = {block.id: spelled(block.source) for block in read("en.toml", source).blocks}
    for mask in range(1, 1 << len(ARRAY_PARTS)):
        has = [mask >> at & 1 for at in range(len(ARRAY_PARTS))]
        if (has[1] or not any(has[2:6] + has[7:])) and has[4] >= has[5]:
            existing = "".join(compress(ARRAY_PARTS, has))
            data = written("en.toml", source, texts, existing).decode()
            assert tomllib.loads(data) == tomllib.loads(source), existing
            assert data.count("[[") == 4, existing


@pytest.mark.parametrize("order", [[1, 0], [1, None, 0], [None, 1], [1], [0, 1, None]])
def test_the_items_of_an_array_of_tables_move_whole(order):
    existing = "".join(ARRAY_PARTS) + '[other]\nk = "K"\n[s.late]\nv = "L"\n'
    document = read("en.toml", '[[s]]\nt = "New"\n' * len(order))
    data = document.reorder_lists(existing.encode(), "de", {"s.": order}).decode()
    old = tomllib.loads(existing)
    items = [{"t": "New"} if at is None else old["s"][at] for at in order]
    assert tomllib.loads(data) == old | {"s": items}
    assert '# Second\n[[s]]\nt = "Y"' in data


@pytest.mark.parametrize("names", [("en", "de"), ("enUSErrors", "zhCNErrors"), ("t_en", "t_pt_BR")])
def test_an_export_in_another_language_is_not_a_source(names):
    document = read("en.ts", "".join(f"export const {n} = {{ a: 'Go on' }}\n" for n in names))
    assert [block.id for block in document.blocks] == ["a"]
    assert names[1] in document.notices[0]


def test_a_menus_ties_are_not_texts():
    menu = '[[main]]\nname = "Docs"\npageRef = "docs"\nparent = "top"\n[main.params]\nicon = "book"'
    assert [block.id for block in read("menus.en.toml", menu).blocks] == ["main.0.name"]


@pytest.mark.parametrize("source", ["", "\n"])
def test_an_empty_typescript_file_is_not_taken_for_qts(source):
    assert read("en.ts", source).blocks == []
