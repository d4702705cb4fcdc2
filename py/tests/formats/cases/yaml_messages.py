import re

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.tokens import KeyToken, ScalarToken

from tests.formats.case import FormatCase
from tests.formats.cases.json_family import count_forms, leaves
from tests.formats.independent import decoded


def load(data):
    return YAML(typ="safe", pure=True).load(data)


def errors(data):
    try:
        load(data)
    except YAMLError as error:
        return [str(getattr(error, "problem", None) or type(error))]
    return []


def blank(data):
    """Each scalar that is not a key is cut out, by the offsets of another parser."""
    text = decoded(data)
    pieces, position, previous = [], 0, None
    for token in YAML(typ="safe", pure=True).scan(text):
        if isinstance(token, ScalarToken) and not isinstance(previous, KeyToken):
            start = token.start_mark.index
            pieces.append(text[position:start])
            position = start + len(text[start : token.end_mark.index].rstrip())
        previous = token
    text = "".join([*pieces, text[position:]])
    text = re.sub(r"(?m)^[a-z]{2}:(?=\r?$)", "locale:", text, count=1)
    return re.sub(r"(?m)^ +(?:zero|one|two|few|many|other): \r?\n", "", text)


def laughs():
    levels = (f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(12))
    return "\n".join(["l0: &l0 Some text", *levels]).encode()


def merges():
    levels = (f"l{n + 1}: &l{n + 1} {{a: *l{n}, b: {{<<: *l{n}}}}}" for n in range(60))
    return "\n".join(["l0: &l0 {a: Some text}", *levels]).encode()


CASE = FormatCase(
    format="yaml",
    fixtures=("en.yml", "anchors.yml", "messages.en.yaml"),
    errors=errors,
    blank=blank,
    texts=lambda data: leaves(load(data)),
    plurals="en.yml",
    corpus=("yaml/*",),
    count=count_forms,
    count_differences={
        f"yaml/rails-i18n.{locale}.yml": (-settings, "date.order and number formats are settings")
        for locale, settings in (("en", 9), ("de", 8), ("ar", 7))
    },
    nested=lambda depth: b"{key: " * depth + b"Some text" + b"}" * depth,
    blow_ups={"aliases": laughs, "merges": merges},
)
