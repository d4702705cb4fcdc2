"""A glossary as blocks: one for each concept, holding its most wanted term."""

from collections.abc import Iterator

from tabloc.formats.base import Found, Output
from tabloc.formats.parallel import (
    ParallelDocument,
    ParallelEntry,
    ParallelUnit,
    Variant,
    language_attribute,
    locale_of,
)
from tabloc.formats.tbx.terms import (
    body_of,
    entries_in,
    field_text,
    fields,
    one_line,
    sections_in,
    term_section,
    terms_by_locale,
)
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element
from tabloc.model.runs import Runs, spelled

_MACHINE = "Machine translation"
_UNFINISHED = ("unprocessed", "provisionallyProcessed")


class TbxDocument(ParallelDocument):
    def _open(self) -> tuple[Element, str]:
        return body_of(self.xml), locale_of(self.xml.root)

    def _entries(self) -> Iterator[ParallelEntry]:
        for entry in entries_in(self.body):
            sections = {locale_of(section): section for section in sections_in(entry)}
            variants = {}
            for locale, terms in terms_by_locale(self.xml, entry).items():
                allowed = (element for term, element in terms if term.usage.allowed)
                empty = (
                    t for t in sections[locale].descendants("term") if not one_line(self.xml, t)
                )
                variants[locale] = Variant(
                    sections[locale], next(allowed, None) or next(empty, None)
                )
            yield ParallelEntry(entry, entry.attributes.get("id", ""), variants)

    def _source_runs(self, text: Element) -> Runs:
        return (one_line(self.xml, text),)

    def _note(self, entry: ParallelEntry, source: Variant) -> str:
        assert source.text
        xml = self.xml
        facts = {
            "Subject": field_text(xml, entry.element, "subjectField"),
            "Part of speech": field_text(xml, term_section(source.text), "partOfSpeech"),
            "Definition": field_text(xml, source.holder, "definition")
            or self._concepts_own(entry, "definition"),
            "Note": self._concepts_own(entry, "note"),
        }
        return "\n".join(f"{name}: {text}" for name, text in facts.items() if text)

    def _concepts_own(self, entry: ParallelEntry, name: str) -> str:
        """Not a field of another language, so that adding one does not change the note."""
        sections = sections_in(entry.element)
        found = fields(entry.element, name)
        own = (f for f in found if not any(s.start < f.start < s.content_end for s in sections))
        return one_line(self.xml, next(own, None))

    def _found(self, unit: ParallelUnit, variant: Variant) -> Found | None:
        if not variant.text or not (text := one_line(self.xml, variant.text)):
            return None
        section = term_section(variant.text)
        draft = field_text(self.xml, section, "processStatus") in _UNFINISHED
        return Found((text,), draft, self._machine_mark(section) is not None)

    def _machine_mark(self, section: Element) -> Element | None:
        marks = (child for child in section.children if child.name in ("admin", "note"))
        return next((mark for mark in marks if one_line(self.xml, mark) == _MACHINE), None)

    def _new_mark(self, prefix: str) -> str:
        """As the term's source, in the dialects that have that field."""
        root = self.xml.root
        dialect = root.attributes.get("type"), root.attributes.get("style")
        if root.name == "martif" or dialect == ("TBX-Basic", "dca"):
            return f'<{prefix}admin type="source">{_MACHINE}</{prefix}admin>'
        return f"<{prefix}note>{_MACHINE}</{prefix}note>"

    def _edits(self, unit: ParallelUnit, locale: str, output: Output) -> Iterator[Splice]:
        xml = self.xml
        variant = unit.entry.variants.get(locale)
        if not variant:
            like = unit.source.holder
            section = self.wrapped(
                like, language_attribute(like, locale), [self._new(unit, output)]
            )
            yield xml.insert_after(sections_in(unit.entry.element)[-1], section)
        elif not variant.text:
            yield xml.append(variant.holder, [self._new(unit, output)])
        else:
            yield from self._changes(variant.text, output)

    def _new(self, unit: ParallelUnit, output: Output) -> str:
        like = unit.source.text
        assert like and like.parent
        section = term_section(like)
        markup = f"<{like.tag}>{self.xml.escape(spelled(output.runs))}</{like.tag}>"
        if section is like:
            return markup
        if like.parent is not section:
            markup = self.wrapped(like.parent, "", [markup])
        return self.wrapped(section, "", [markup, *[self._new_mark(like.prefix)] * output.machine])

    def _changes(self, term: Element, output: Output) -> Iterator[Splice]:
        xml, section = self.xml, term_section(term)
        if one_line(xml, term) != spelled(output.runs):
            yield xml.fill_text(term, xml.escape(spelled(output.runs)))
        if section is term:
            return
        status = next(fields(section, "processStatus"), None)
        if status and (one_line(xml, status) in _UNFINISHED) != output.draft:
            yield xml.fill(status, "provisionallyProcessed" if output.draft else "finalized")
        mark = self._machine_mark(section)
        if mark and not output.machine:
            yield xml.remove(mark)
        elif output.machine and not mark:
            yield xml.append(section, [self._new_mark(term.prefix)])
