"""One translation of an XLIFF file: made from the source, or merged into an existing one."""

from collections.abc import Container, Mapping

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output, Written
from tabloc.formats.language_codes import code_for
from tabloc.formats.text import Splice
from tabloc.formats.xliff.dialect import XliffState
from tabloc.formats.xliff.editing import Change, UnitEditor
from tabloc.formats.xliff.matching import match_files, match_units
from tabloc.formats.xliff.revisions import with_revisions
from tabloc.formats.xliff.states import state_for, state_of
from tabloc.formats.xliff.texts import XliffText, found_in
from tabloc.formats.xliff.trados import has_tracked_changes
from tabloc.formats.xliff.units import File, Xliff, XliffSegment, XliffUnit, is_handed_off
from tabloc.formats.xliff.vendors import dialect_of
from tabloc.formats.xml.languages import declared, is_foreign, stands_for
from tabloc.formats.xml.merge import Vocabulary, XmlMerge, unique

_VOCABULARY = Vocabulary(
    containers=("file", "body", "group"),
    entries=("trans-unit", "unit"),
    texts=("source", "seg-source", "target", "note", "data", "context", "internal-file"),
)
_ACCEPTED = "Where you rewrote the words of a tracked change, your wording replaces that change."
_PLAIN_STATES = {XliffState.MACHINE: True, XliffState.DONE: False, XliffState.COPIED: False}
"""Those that are read back alike in every version, and whether they are a machine's."""


class Writer:
    def __init__(
        self,
        source: Xliff,
        added: Container[XliffUnit],
        texts: Mapping[XliffSegment, XliffText],
        existing: Xliff | None,
        locale: str,
        outputs: Mapping[str, Output],
    ) -> None:
        self._source = source
        self._added = added
        self._texts = texts
        self._existing = existing
        self._locale = locale
        self._outputs = outputs
        self._merge = XmlMerge(source.xml, (existing or source).xml, _VOCABULARY)
        self._template = UnitEditor(source.xml, locale)
        self._editor = UnitEditor(self._merge.xml, locale)
        self._dialect = dialect_of(source.xml)
        self._notices: list[str] = []
        is_plain = self._dialect.is_plain and source.xml.file.is_utf8
        self._held: dict[str, Found] | None = {} if is_plain and not existing else None
        """What the file will hold, for as long as that can be told without parsing it."""

    def write(self, prune: bool) -> Written:
        merge = self._merge
        if self._existing:
            self._merge_into(self._existing, prune)
        else:
            for file in self._source.files:
                merge.splices += self._named(self._source, file)
                self._generate(file)
        root = merge.xml.root
        if self._source.is_version_2 and not stands_for(
            declared(root.attributes.get("trgLang")), self._locale
        ):
            merge.splices += merge.xml.set_attributes(root, {"trgLang": code_for(self._locale)})
        return merge.written(self._notices)._replace(held=self._held)

    def _named(self, xliff: Xliff, file: File) -> list[Splice]:
        if xliff.is_version_2 or stands_for(file.target_locale, self._locale):
            return []
        return xliff.xml.set_attributes(file.element, {"target-language": code_for(self._locale)})

    def _is_foreign(self, file: File) -> bool:
        """Of a source's own targets, which are used only where they are known to be right."""
        return file.target_locale is None or is_foreign(file.target_locale, self._locale)

    def _generate(self, file: File) -> None:
        merge, foreign = self._merge, self._is_foreign(file)
        by_key = foreign and file.in_source_language
        for unit in file.units:
            wanted = self._wanted(unit)
            # With a key and no target, the program would show the key and not fall back.
            if not wanted and (unit in self._added or (by_key and self._has_key(unit))):
                merge.splices.append(merge.xml.remove(unit.element))
                self._held = None  # Those that are left may be paired otherwise.
            else:
                merge.splices += self._from_template(unit, wanted, foreign)

    def _has_key(self, unit: XliffUnit) -> bool:
        texts = (self._texts.get(segment) for segment in unit.segments)
        return any(text and text.key != text.marked for text in texts)

    def _wanted(self, unit: XliffUnit) -> dict[XliffSegment, Output]:
        wanted = {}
        for segment in unit.segments:
            text = self._texts.get(segment)
            output = self._outputs.get(text.id) if text else None
            if output and output.copied and not self._dialect.needs_target(unit):
                continue
            if output and not self._dialect.is_locked(unit, segment):
                wanted[segment] = output
        return wanted

    def _change(
        self,
        xliff: Xliff,
        text: XliffText,
        output: Output,
        segment: XliffSegment,
        found: Found | None,
    ) -> Change:
        state, old = state_for(output), segment.target
        # Confirming a text leaves its comments and tracked changes as they are.
        if old and found and found.runs == output.runs and self._dialect.tracks_confirmation:
            return Change(old.inner, state, is_same=True)
        markup = text.markup(output, xliff.xml.newline, xliff.is_version_2)
        if old and found and has_tracked_changes(old):
            markup, has_all = with_revisions(xliff.xml, old, markup)
            if not has_all and _ACCEPTED not in self._notices:
                self._notices.append(_ACCEPTED)
        return Change(markup, state)

    def _from_template(
        self, unit: XliffUnit, wanted: Mapping[XliffSegment, Output], foreign: bool
    ) -> list[Splice]:
        changes = {}
        for segment, output in wanted.items():
            text = self._texts[segment]
            found = None if foreign else text.found(self._source.xml, segment, is_own=True)
            if not _holds(found, output) and (foreign or not _is_copied(segment, output)):
                changes[segment] = self._change(self._source, text, output, segment, found)
        if self._held is not None and not (foreign and self._note_held(self._held, unit, changes)):
            self._held = None
        return self._template.edit(unit, changes | self._blanks(unit, foreign), foreign)

    def _note_held(
        self, held: dict[str, Found], unit: XliffUnit, changes: Mapping[XliffSegment, Change]
    ) -> bool:
        """Of a unit that keeps none of its targets. Answers whether it is plain enough."""
        if unit.element.find("seg-source") or is_handed_off(unit.id):
            return False
        for segment, (markup, state, _) in changes.items():
            if state not in _PLAIN_STATES:
                return False
            text = self._texts[segment]
            try:
                runs = text.read_back(markup, self._source.xml.newline)
            except FormatError:
                return False
            if runs:
                held[text.id] = Found(runs, False, _PLAIN_STATES[state])
        return True

    def _blanks(self, unit: XliffUnit, foreign: bool) -> dict[XliffSegment, Change]:
        """A segment of white space is no block, but an empty target would drop it."""
        return {
            segment: Change(segment.source.inner, XliffState.COPIED)
            for segment in unit.segments
            if segment not in self._texts
            if self._outputs and segment.source.inner.isspace() and self._dialect.needs_target(unit)
            if foreign or not (segment.target and segment.target.inner)
            if not self._dialect.is_locked(unit, segment)
        }

    def _merge_into(self, existing: Xliff, prune: bool) -> None:
        merge = self._merge
        files = match_files(self._source, existing)
        foreign = {file for file in existing.files if is_foreign(file.target_locale, self._locale)}
        # Beside <file>s in this language, those in others are somebody else's work.
        untouched = foreign if len(foreign) < len(existing.files) else set()
        paired: set[XliffUnit] = set()
        for ours in self._source.files:
            theirs = files.get(ours)
            if theirs in untouched:
                continue
            units = match_units(self._source, ours, existing, theirs) if theirs else {}
            paired.update(units.values())
            if theirs:
                merge.pair(ours.element, theirs.element)
                merge.pair(ours.element.find("body"), theirs.element.find("body"))
            for unit, twin in units.items():
                merge.pair(unit.element, twin.element)
                self._update(existing, ours, unit, twin, theirs in foreign)
            self._add_missing(ours, theirs, units)
        for file in existing.files:
            if file in untouched:
                continue
            merge.splices += self._named(existing, file)
            for unit in file.units:
                if unit not in paired and prune:
                    merge.splices.append(merge.xml.remove(unit.element))
                elif unit not in paired:
                    merge.splices += self._editor.edit(unit, {}, file in foreign)

    def _add_missing(
        self, ours: File, theirs: File | None, paired: Mapping[XliffUnit, XliffUnit]
    ) -> None:
        taken = {unit.id for unit in theirs.units} if theirs else set()
        repeats: dict[str, int] = {}
        foreign, added = self._is_foreign(ours), False
        for unit in ours.units:
            if unit not in paired and (wanted := self._wanted(unit)):
                edits = self._from_template(unit, wanted, foreign)
                if unit.id and unit.id in taken:
                    free = unique(unit.id, taken, repeats, "-")
                    edits += self._source.xml.set_attributes(unit.element, {"id": free})
                self._merge.add(unit.element, edits)
                added = True
        if added and theirs is None:
            self._merge.edit_copy(ours.element, self._named(self._source, ours))

    def _update(
        self, existing: Xliff, file: File, unit: XliffUnit, twin: XliffUnit, foreign: bool
    ) -> None:
        merge, xml = self._merge, existing.xml
        found = {} if foreign else found_in(xml, twin, unit, self._texts)
        wanted = self._wanted(unit)
        differing = {
            segment: output
            for segment, output in wanted.items()
            if not _holds(found.get(self._texts[segment].id), output)
        }
        if len(twin.segments) != len(unit.segments) and differing:
            if foreign or found or not any(_by_person(existing, s) for s in twin.segments):
                edits = self._from_template(unit, wanted, self._is_foreign(file))
                merge.replace(twin.element, unit.element, edits)
            else:
                self._notices.append(
                    f"Unit {unit.id} was left alone, because its segments differ from the source's."
                )
            return
        changes = {}
        outdated = False
        for ours, theirs in zip(unit.segments, twin.segments, strict=False):
            if ours in differing:
                text = self._texts[ours]
                output, held = differing[ours], found.get(text.id)
                if not foreign and _is_copied(theirs, output) and text.has_source(xml, theirs):
                    continue
                changes[theirs] = self._change(existing, text, output, theirs, held)
                if not text.has_source(xml, theirs):
                    outdated = True
                    merge.splices.append(xml.fill(theirs.source, self._borrow(ours.source.inner)))
        if outdated:
            self._update_around_source(unit, twin)
        merge.splices += self._editor.edit(twin, changes | self._blanks(twin, foreign), foreign)

    def _update_around_source(self, unit: XliffUnit, twin: XliffUnit) -> None:
        """A changed source brings its unsegmented form, or the data that its codes refer to."""
        merge, xml = self._merge, self._merge.xml
        if twin.segmented and twin.source and unit.source:
            merge.splices.append(xml.fill(twin.source, self._borrow(unit.source.inner)))
        elif data := unit.element.find("originalData"):
            if old := twin.element.find("originalData"):
                merge.replace(old, data, [])
            else:
                first = next(c for c in twin.element.children if c.name in ("segment", "ignorable"))
                merge.splices.append(xml.insert_before(first, self._borrow(data.outer)))

    def _borrow(self, markup: str) -> str:
        return markup.replace(self._source.xml.newline, self._merge.xml.newline)


def _holds(found: Found | None, output: Output) -> bool:
    if found is None or found.runs != output.runs:
        return False
    return state_for(found.as_output) is state_for(output)


def _is_copied(segment: XliffSegment, output: Output) -> bool:
    return output.copied and bool(segment.target and segment.target.inner == segment.source.inner)


def _by_person(xliff: Xliff, segment: XliffSegment) -> bool:
    return (
        bool(xliff.xml.text_of(segment.target))
        and state_of(segment.status) is not XliffState.MACHINE
    )
