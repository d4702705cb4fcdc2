"""The language of a source that no sibling explains: by its text, its declaration and its name."""

from pathlib import PurePosixPath

from tabloc.checks.identifying import (
    is_identifiable,
    is_likelier,
    likeliest_locale,
    model_code,
    prose_sample,
    rather_than,
)
from tabloc.formats.base import Document, Shape
from tabloc.model.locales import language, locale_name, same_language
from tabloc.model.runs import plain_text
from tabloc.project.naming import marks

_LEAST_LENGTH = 80
"""A few labels or names say too little about a whole file."""
_LEAST_TO_CHOOSE = 30


def source_language(path: str, document: Document, usual: str) -> str:
    """Apps find their strings by name, so a name binds. A page's may be a word, as in `in.docx`."""
    declared = document.source_locale
    if document.shape not in (Shape.MONOLINGUAL, Shape.KEYLESS):
        return declared or usual
    mark = next((mark for mark in marks(path) if mark.certain), None)
    named = mark.locale if mark else None
    if document.shape is Shape.MONOLINGUAL and (stated := declared or named):
        return stated
    may_be_word = bool(
        mark and mark.spelling == PurePosixPath(path).stem and named == language(mark.locale)
    )
    proofed = document.proofing_locale
    if proofed and same_language(proofed, usual):
        proofed = usual
    sample = prose_sample(plain_text(block.source) for block in document.blocks)
    claim = declared or (proofed if may_be_word else None) or named or proofed or usual
    if len(sample) < _LEAST_LENGTH:
        # A sentence is enough to choose between a name and what contradicts it.
        rival = proofed or (usual if may_be_word else None)
        if declared or not (named and rival) or len(sample) < _LEAST_TO_CHOOSE:
            return claim
        likeliest = likeliest_locale(sample)
        return next((c for c in (named, rival) if same_language(c, likeliest)), claim)
    if is_identifiable(model_code(claim)):
        # A proofing language is often only that of its author's computer.
        if not (declared or named) and is_likelier(sample, usual, than=claim):
            claim = usual
        found = rather_than(sample, claim)
        # A few accented words outweigh many plain ones, so both halves have to agree.
        middle = len(sample) // 2
        if any(is_likelier(half, claim, than=found) for half in (sample[:middle], sample[middle:])):
            found = ""
    else:  # It would read as some neighbour of its own, so only the usual language is evidence.
        is_doubtful = may_be_word or claim == proofed
        found = usual if is_doubtful and likeliest_locale(sample) == language(usual) else ""
    # These know a region, and tell apart the languages that a text hardly does.
    known = (usual, named, proofed)
    return next((c for c in known if c and same_language(c, found)), found) if found else claim


def guess_remark(path: str, locale: str, remedy: str) -> str:
    return f"{path}: it is taken to be in {locale_name(locale)}. If that is wrong, {remedy}."
