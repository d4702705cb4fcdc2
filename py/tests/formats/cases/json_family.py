import json
import re

from tabloc.model.runs import Choice
from tests.formats.case import PSEUDO_LOCALE, FormatCase
from tests.formats.independent import decoded

STRING = r'"(?:[^"\\]|\\.)*"'


def errors(data):
    def pairs(members):
        if len(dict(members)) < len(members):
            raise ValueError("repeated key")
        return dict(members)

    try:
        json.loads(data, object_pairs_hook=pairs)
    except ValueError as error:
        return [getattr(error, "msg", str(error))]
    return []


def leaves(value):
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [leaf for item in inner for leaf in leaves(item)]
    return [value] if isinstance(value, str) else []


def texts(data):
    return leaves(json.loads(data))


def blank(data):
    text = re.sub(rf"{STRING}(\s*:)?", lambda m: m[0] if m[1] else '""', decoded(data))
    return re.sub(r'\s*"(?:\w+_)?(?:zero|one|two|few|many)": "",', "", text)


def blank_catalog(data):
    """Without the pseudo locale's entries, and the objects that had to be made to hold them."""
    text = decoded(data)
    for name, body in ((PSEUDO_LOCALE, r"\{\r?\n.*?\n\2\}"), ("localizations", r"\{\s*\}")):
        member = rf'(,?)\r?\n( +)"{name}" : {body}(,?)'
        text = re.sub(member, lambda m: m[1] and m[3], text, flags=re.DOTALL)
    return re.sub(r"\{\s*\}", "{}", text)


def count_forms(document):
    """Each of a file's own plural forms is a string of its own."""
    firsts = (block.source[0] for block in document.blocks)
    return sum(
        len(run.variants) if isinstance(run, Choice) and not run.syntax else 1 for run in firsts
    )


def nested(depth):
    return b'{"key":' * depth + b'"Some text"' + b"}" * depth


def nested_catalog(depth):
    return b'{"strings": {"Some text": {}}, "other": ' + nested(depth) + b"}"


CASES = [
    FormatCase(
        format="json",
        fixtures=("en.json", "icu.json", "messages.json"),
        errors=errors,
        blank=blank,
        texts=texts,
        plurals="en.json",
        corpus=("json/*",),
        count=count_forms,
        count_differences={
            "json/localsend.en.json": (-1, "an @key beside its key is a note"),
        },
        nested=nested,
    ),
    FormatCase(
        format="arb",
        fixtures=("app_en.arb",),
        errors=errors,
        blank=blank,
        texts=texts,
        plurals="app_en.arb",
        corpus=("arb/*",),
        nested=nested,
    ),
    FormatCase(
        format="xcstrings",
        fixtures=("Localizable.xcstrings",),
        errors=errors,
        blank=blank_catalog,
        texts=texts,
        plurals="Localizable.xcstrings",
        corpus=("xcstrings/*",),
        count_differences={"xcstrings/countries.xcstrings": (-1, "one key is the empty string")},
        nested=nested_catalog,
    ),
]
