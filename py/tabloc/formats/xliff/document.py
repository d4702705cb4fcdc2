"""An XLIFF file as a source, and its translations read against it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from tabloc.errors import FormatError
from tabloc.formats.base import UNDECLARED, Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.xliff.comments import comments_in, rewritten, trados_comments
from tabloc.formats.xliff.matching import match_files, match_units
from tabloc.formats.xliff.plurals import plurals_in, with_all_forms
from tabloc.formats.xliff.texts import XliffText, found_in, read_text
from tabloc.formats.xliff.units import (
    NAMESPACE,
    File,
    Xliff,
    XliffSegment,
    XliffUnit,
    is_handed_off,
    max_length_of,
    note_of,
)
from tabloc.formats.xliff.vendors import dialect_of, properties_of
from tabloc.formats.xliff.writer import Writer
from tabloc.formats.xml.languages import is_foreign
from tabloc.formats.xml.merge import unique
from tabloc.inline.identity import all_identified
from tabloc.inline.plurals import PLURAL_FORM, category_named, integers
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.model.blocks import Block
from tabloc.model.comments import Comment
from tabloc.model.figures import IN_DOCUMENT, looks_like_figure


class XliffDocument(Document):
    shape = Shape.BILINGUAL
    falls_back = True
    needs_every_target = True
    container = "xliff"

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._as_saved, self._saved_bytes = Xliff(data), data
        self._xliff, self._added = with_all_forms(self._as_saved)
        self._dialect = dialect_of(self._xliff.xml)
        self._parsed = lru_cache(maxsize=1)(lambda data, _locale: Xliff(data))
        """A translation is read, and then edited. Its language bears on its encoding."""
        self.notices += self._dialect.notices()
        self._texts: dict[XliffSegment, XliffText] = {}
        if "+intl-icu" in options.path:
            self.syntax = syntax_named("icu")
            self.container = ""
        self.settle_syntax([self._xliff.xml.text])
        ids: set[str] = set()
        repeats: dict[str, int] = {}
        for file in self._xliff.files:
            self.source_locale = self.source_locale or file.source_locale
            if not file.in_source_language:
                self.target_locale = self.target_locale or file.target_locale
            self._read(file, ids, repeats)
        self._handed_off = {
            unit.id: unit for f in self._xliff.files for unit in f.units if is_handed_off(unit.id)
        }
        self.is_hand_off = bool(self._handed_off)
        self.tracks_confirmation = self.is_hand_off or self._dialect.tracks_confirmation
        trados = trados_comments(self._xliff.xml) if self.is_hand_off else {}
        for unit in self._handed_off.values():
            own = self._ids_in(unit)
            for comment in comments_in(self._xliff.xml, unit, trados) if own else ():
                key = own.get(comment.sentence or 0) or own[min(own)]
                self.comments.setdefault(key, []).append(comment._replace(sentence=None))

    def _ids_in(self, unit: XliffUnit) -> dict[int, str]:
        """Of its blocks, by their place among its segments."""
        return {n: self._texts[s].id for n, s in enumerate(unit.segments) if s in self._texts}

    def with_comments(
        self, data: bytes, comments: Mapping[str, Sequence[Comment]], locale: str
    ) -> bytes:
        if not self.is_hand_off:
            return self._with_own_comments(data, comments) if comments or self.comments else data
        written = Xliff(data)
        xml, splices = written.xml, []
        for unit in (unit for file in written.files for unit in file.units):
            if (ours := self._handed_off.get(unit.id)) is None:
                continue
            old = comments_in(xml, unit, {})
            places = {comment.id: comment.sentence for comment in old}
            new = [
                comment._replace(
                    sentence=places.get(comment.id, place if ours.segments[1:] else None)
                )
                for place, key in self._ids_in(ours).items()
                for comment in comments.get(key, ())
            ]
            if set(new) != set(old):
                splices += rewritten(xml, unit, new)
        if not splices:
            return data
        return xml.written(splices + xml.set_attributes(xml.root, {"xmlns:tabloc": NAMESPACE})).data

    def _with_own_comments(self, data: bytes, comments: Mapping[str, Sequence[Comment]]) -> bytes:
        """In the tool's dialect. Those that were resolved or deleted here are not handed over."""
        written = Xliff(data)
        standing = {c.id for said in comments.values() for c in said if not c.resolved}
        known = (c for side in (comments, self.comments) for said in side.values() for c in said)
        wanted = [
            (twin, theirs, comment)
            for file, other in match_files(self._xliff, written).items()
            for unit, twin in match_units(self._xliff, file, written, other).items()
            for ours, theirs in zip(unit.segments, twin.segments, strict=False)
            if ours in self._texts
            for comment in comments.get(self._texts[ours].id, ())
            if not (comment.read_only or comment.resolved)
        ]
        withdrawn = [comment for comment in known if comment.id not in standing]
        splices = dialect_of(written.xml).comment_edits(wanted, withdrawn)
        return written.xml.written(splices).data if splices else data

    def _read(self, file: File, ids: set[str], repeats: dict[str, int]) -> None:
        xml, from_target = self._xliff.xml, file.in_source_language
        found: dict[str, Found] = {}
        first, dialect = len(self.blocks), self._dialect
        for unit in file.units:
            if not (unit.translatable or any(dialect.is_locked(unit, s) for s in unit.segments)):
                continue
            attributes = unit.element.attributes
            name = attributes.get("resname") or attributes.get("name") or ""
            note, whole = note_of(xml, unit), len(unit.segments) == 1
            for segment in unit.segments:
                text = read_text(xml, segment, from_target, self.syntax)
                if text is None or not (unit.translatable or dialect.is_locked(unit, segment)):
                    continue
                key = unit.id or name or text.key.text
                key = key if whole else f"{key}#{segment.key}"
                # The first release left those out, and gave their ids to later files' units.
                is_free = unit.translatable and key not in ids
                text.id = key if is_free else unique(f"{file.key}/{key}", ids, repeats)
                ids.add(text.id)
                self._texts[segment] = text
                known_as = name or (
                    text.key.text if text.key is not text.marked else _named(unit.id)
                )
                limit = (max_length_of(unit) or dialect.max_length(unit)) if whole else None
                self.blocks.append(block := Block(text.id, text.runs, known_as, note, limit))
                if not dialect.is_plain and (
                    properties := properties_of(dialect, unit, segment, file.target_locale)
                ):
                    block.properties = properties
                if self.syntax.name == GENERAL and looks_like_figure(text.runs):
                    block.properties = {**block.properties, IN_DOCUMENT: ""}
                if (said := dialect.comments(unit, segment)) and not is_handed_off(unit.id):
                    self.comments[text.id] = said
                if (
                    segment.target
                    and not from_target
                    and (target := text.found(xml, segment, True))
                ):
                    found[text.id] = target
        if found:
            self.found.setdefault(file.target_locale or UNDECLARED, {}).update(found)
        self._mark_forms(file, {block.id: block for block in self.blocks[first:]})

    def _mark_forms(self, file: File, blocks: Mapping[str, Block]) -> None:
        locale = file.target_locale if self.syntax.name != GENERAL else None
        for plural in plurals_in(file):
            general = self._texts.get(plural.general.segments[0])
            for form, unit in plural.units.items():
                if not (text := self._texts.get(unit.segments[0])):
                    continue
                block = blocks[text.id]
                block.properties = {**block.properties, PLURAL_FORM: form}
                # "One file" will not do for a form that 21 takes too.
                if (
                    locale
                    and general
                    and not general.marked.codes
                    and integers(locale, category_named(form, locale))[1:]
                    and all_identified(general.runs).keys() - all_identified(text.runs)
                ):
                    block.source = general.runs

    def _open(self, data: bytes, locale: str) -> Xliff:
        other = self._as_saved if data == self._saved_bytes else self._parsed(data, locale)
        if other.is_version_2 != self._xliff.is_version_2:
            raise FormatError("the translation and its source are different versions of XLIFF", 1)
        return other

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        found: dict[str, Found] = {}
        if not data.strip():
            return found
        other = self._open(data, locale)
        for ours, theirs in match_files(self._xliff, other).items():
            if not is_foreign(theirs.target_locale, locale):
                for unit, twin in match_units(self._xliff, ours, other, theirs).items():
                    found.update(found_in(other.xml, twin, unit, self._texts))
        return found

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        other = self._open(existing, locale) if existing and existing.strip() else None
        return Writer(self._xliff, self._added, self._texts, other, locale, outputs).write(prune)


def _named(unit_id: str) -> str:
    """An id that a person chose, and not a number or a hash."""
    return unit_id if unit_id.strip("0123456789abcdef-") and not is_handed_off(unit_id) else ""
