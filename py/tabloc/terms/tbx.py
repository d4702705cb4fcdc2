"""Terms from and to TBX.

TBX cannot say "do not translate", so that is a term that is its own translation. A rule for every
language stands under `mul`, ISO 639's code for "multiple languages".
"""

from collections.abc import Iterator, Sequence

from tabloc.errors import FormatError, TablocError
from tabloc.formats.tbx import Concept, TermUsage, read_concepts
from tabloc.formats.text import TextFile
from tabloc.formats.xml import escape, escape_attribute
from tabloc.model.locales import locale_name, nearest
from tabloc.terms.glossary import Rule, Term, valid_term

_EVERY_LANGUAGE = "mul"
_STATUS = '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'


def read(data: bytes, source_locale: str) -> list[Term]:
    concepts = read_concepts(data)
    held = list(dict.fromkeys(locale for concept in concepts for locale in concept.terms))
    own = nearest(source_locale, held)
    terms: list[Term] = []
    for number, concept in enumerate(concepts, 1):
        try:
            terms += map(valid_term, _terms(concept, own))
        except TablocError as error:
            raise FormatError(f"entry {concept.id or number}: {error}") from None
    if concepts and not own and not terms:
        raise FormatError(f"this glossary has no terms in {locale_name(source_locale)}")
    return terms


def _terms(concept: Concept, source_locale: str) -> Iterator[Term]:
    sources = [term.text for term in concept.terms.get(source_locale, ())]
    note = concept.definition
    for code, targets in concept.terms.items():
        if code == source_locale or not code:
            continue
        locale = "" if code == _EVERY_LANGUAGE else code
        for source in sources or [""]:
            for target in targets:
                if not target.usage.allowed:
                    yield Term(Rule.FORBIDDEN, source, target.text, locale, note)
                elif source == target.text and sum(t.usage.allowed for t in targets) == 1:
                    yield Term(Rule.KEEP, source, "", locale, note)
                elif source and locale and target.usage is targets[0].usage:
                    yield Term(Rule.REQUIRED, source, target.text, locale, note)


def write(terms: Sequence[Term], source_locale: str) -> bytes:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<martif type="TBX" xml:lang="{escape_attribute(source_locale)}">',
        "<martifHeader><fileDesc><sourceDesc><p>Tabloc</p></sourceDesc></fileDesc></martifHeader>",
        "<text><body>",
        *_entries(terms, source_locale, numbered=True),
    ]
    return "\n".join([*lines, "</body></text>", "</martif>", ""]).encode()


def extended(data: bytes, source_locale: str, terms: Sequence[Term]) -> bytes:
    """With the terms as its last entries. TBX 3 has other elements, and is left as it is."""
    file = TextFile(data)
    before, end, after = file.text.rpartition("</body>")
    if "<martif" not in before:
        return data
    entries = file.newline.join([*_entries(terms, source_locale, numbered=False), ""])
    return file.written(before + entries + end + after).data


def _entries(terms: Sequence[Term], source_locale: str, *, numbered: bool) -> Iterator[str]:
    concepts: dict[tuple[str, str], dict[str, list[Term]]] = {}
    for term in terms:
        concepts.setdefault((term.source, term.note), {}).setdefault(term.locale, []).append(term)
    for number, ((source, note), by_locale) in enumerate(concepts.items(), 1):
        yield f'<termEntry id="c{number}">' if numbered else "<termEntry>"
        if note:
            yield f'  <descrip type="definition">{escape(note)}</descrip>'
        if source:
            yield _section(source_locale, [(source, TermUsage.PREFERRED)])
        for locale, own in by_locale.items():
            usages = [
                (term.target or source, TermUsage.DEPRECATED)
                if term.rule is Rule.FORBIDDEN
                else (term.target or source, TermUsage.PREFERRED)
                for term in own
            ]
            yield _section(locale or _EVERY_LANGUAGE, usages)
        yield "</termEntry>"


def _section(locale: str, terms: Sequence[tuple[str, TermUsage]]) -> str:
    groups = "".join(
        f"<tig><term>{escape(text)}</term>{_STATUS.format(usage)}</tig>" for text, usage in terms
    )
    return f'  <langSet xml:lang="{escape_attribute(locale)}">{groups}</langSet>'
