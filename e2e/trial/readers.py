"""A file's finished texts by key, as parsers other than Tabloc's read them."""

import configparser
import json
import re
import subprocess
from pathlib import Path

import fluent.syntax
import polib
import yaml
from lxml import etree

_JUDGES = Path(__file__).parents[2] / "py/tests/frameworks/judges"
_QUOTED = r'"((?:[^"\\]|\\.)*)"'


def texts(path, data):
    reader = _go_ini if Path(path).match("locale_*.ini") else _READERS[Path(path).suffix]
    return {key: text for key, text in _flat(reader(data)) if text.strip()}


def _flat(value, key=""):
    if isinstance(value, list):
        named = all(isinstance(item, dict) and "id" in item for item in value)
        value = {item["id"]: item for item in value} if named else dict(enumerate(value))
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flat(inner, f"{key}/{name}")
    elif isinstance(value, str):
        yield key, value


def _output(data, *command):
    ran = subprocess.run(command, input=data, capture_output=True)
    if ran.returncode:
        raise ValueError((ran.stderr or ran.stdout).decode(errors="replace")[:300])
    return ran.stdout


def _po(data):
    _output(data, "msgfmt", "--check-format", "-o", "-", "-")
    entries = (entry for entry in polib.pofile(data.decode()) if not entry.obsolete)
    entries = (e for e in entries if not (e.fuzzy and e.msgstr == e.msgid))  # Not a translation.
    return {f"{e.msgctxt}/{e.msgid}": e.msgstr_plural or e.msgstr for e in entries}


def _xml(data):
    found = {}
    for leaf in etree.fromstring(data).iter(
        "string", "item", "value", "{*}target", "translation", "numerusform"
    ):
        if leaf.get("state") == "new" and _is_copy(leaf):
            continue
        names = [
            node.get("name") or node.get("quantity") or node.get("id") or node.findtext("source")
            for node in (leaf, *leaf.iterancestors())
        ]
        place = sum(1 for _ in leaf.itersiblings(leaf.tag, preceding=True))
        context = [node.findtext("name") for node in leaf.iterancestors("context")]
        key = str([*names, *context, leaf.getparent().findtext("comment"), names[0] or place])
        found[key] = "" if leaf.find("numerusform") is not None else "".join(leaf.itertext())
    return found


def _is_copy(target):
    return list(target.itertext()) == list(target.getparent().find("{*}source").itertext())


def _catalog(data):
    """A text's state may change, but not its value."""
    return {key: text for key, text in _flat(json.loads(data)) if key.endswith("/value")}


def _strings(data):
    """No reader of Apple's runs here, so the whole file must fit this grammar."""
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    token = re.compile(rf"\s+|/\*.*?\*/|//[^\n]*|{_QUOTED}\s*=\s*{_QUOTED}\s*;", re.DOTALL)
    if rest := token.sub("", text):
        raise ValueError(f"not an entry: {rest[:80]}")
    return dict(token.findall(text))


def _fluent(data):
    body = fluent.syntax.parse(data.decode(), with_spans=False).body
    if junk := [entry.content for entry in body if isinstance(entry, fluent.syntax.ast.Junk)]:
        raise ValueError(f"not an entry: {junk[0][:80]}")
    return {
        e.id.name: json.dumps(e.to_json(), ensure_ascii=False) for e in body if hasattr(e, "id")
    }


def _properties(data):
    return dict(re.findall(r"(?m)^([^#!=\s]+) *= *(.*?)\r?$", data.decode("latin-1")))


def _go_ini(data):
    parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
    parser.optionxform = str
    parser.read_string("[top]\n" + data.decode("utf-8-sig"))
    return {name: dict(section) for name, section in parser.items()}


def _page(data, is_mdx=False):
    """Its texts are its lines."""
    front = re.match(r"(?s)---\r?\n(.*?)\n---", text := data.decode())
    yaml.safe_load(front[1] if front else "")
    if is_mdx:
        _output(b"", "node", _JUDGES / "mdx.js", "\n" + text[front.end() if front else 0 :])
    return {line: line for line in text.splitlines()}


def _php(expression):
    return lambda data: json.loads(_output(data, "php", "-r", f"echo json_encode({expression});"))


_READERS = {
    **dict.fromkeys((".json", ".arb"), json.loads),
    **dict.fromkeys((".yml", ".yaml"), lambda data: yaml.load(data, yaml.CSafeLoader)),
    **dict.fromkeys((".xml", ".resx", ".xlf"), _xml),
    ".md": _page,
    ".mdx": lambda data: _page(data, is_mdx=True),
    ".po": _po,
    ".ftl": _fluent,
    ".xcstrings": _catalog,
    ".strings": _strings,
    ".properties": _properties,
    ".php": _php("eval('?>' . stream_get_contents(STDIN))"),
    ".ini": _php("parse_ini_string(stream_get_contents(STDIN), false, INI_SCANNER_RAW) ?: exit(1)"),
    ".ts": lambda data: (
        _xml(data)
        if b"<TS" in data[:300]
        else json.loads(_output(data, "node", Path(__file__).with_name("module.mjs")))
    ),
}
