"""Checks pairs of strings as a JSON file and its translation would hold them."""

import json

from tabloc.checks.base import Translation, language_of
from tabloc.checks.runner import findings_of
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document


def judged(source, target, locale="de", **others):
    document = read_document(json.dumps({"k": source}).encode(), ReadOptions("en.json"))
    found = document.read_translation(json.dumps({"k": target}).encode(), locale)
    languages = language_of("en"), language_of(locale)
    return findings_of(Translation(document.blocks[0], found["k"].runs, *languages, **others))
