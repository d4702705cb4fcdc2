"""Steps that the tests of the XML formats have in common."""

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.runs import Choice, spelled
from tests.formats.case import FIXTURES


def opened(name, text, locale="en"):
    return read_document(text.encode(), ReadOptions(name, locale))


def fixture(name):
    return opened(name, (FIXTURES / name).read_text(encoding="utf-8"))


def sources(document):
    return {block.id: spelled(block.source) for block in document.blocks}


def block(document, key):
    return next(block for block in document.blocks if block.id == key)


def written(document, locale, outputs, existing=None, **options):
    outputs = {key: Output((o,)) if isinstance(o, str) else o for key, o in outputs.items()}
    return document.write(locale, outputs, existing and existing.encode(), **options).data.decode()


def plural(counting="cldr", **forms):
    variants = tuple((key, (text,)) for key, text in forms.items())
    return (Choice("plural", "", variants, "", counting),)
