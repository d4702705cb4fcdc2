"""A Fluent file as a source of blocks, and as the template of its translations."""

import re
from collections.abc import Iterable, Mapping

from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.fluent.patterns import FluentSpelling, PatternReader, spell
from tabloc.formats.fluent.resource import FluentEntry, Resource, Slot
from tabloc.formats.placing import Placer, removals
from tabloc.formats.text import LINE_END, Splice, spliced
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs

# Keys to press and CSS. A term's attributes are grammar for selectors, and are never shown.
_NOT_TEXT = re.compile(r"(?:\w*access|command|shortcut)?key|keycode|style", re.IGNORECASE)
_REFERENCE = re.compile(r"\{\s*(-?[a-zA-Z][\w-]*)")


class FluentDocument(Document):
    shape = Shape.MONOLINGUAL
    falls_back = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._source = Resource(data)
        self._spellings: dict[str, FluentSpelling] = {}
        text = self._source.file.text
        for entry in self._source.by_id.values():
            for slot in entry.slots:
                if slot.id in self._spellings or not _is_text(slot):
                    continue
                spelling = FluentSpelling()
                reader = PatternReader(text, options.source_locale, spelling, is_source=True)
                if source := reader.runs(slot.pattern):
                    self._spellings[slot.id] = spelling
                    self.blocks.append(Block(slot.id, source, slot.id, entry.comment))

    def _held(self, slot: Slot, locale: str) -> Runs:
        reader = PatternReader("", locale, self._spellings[slot.id], is_source=False)
        return reader.runs(slot.pattern)

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        return {
            slot.id: Found(runs)
            for entry in Resource(data).by_id.values()
            for slot in entry.slots
            if slot.id in self._spellings and (runs := self._held(slot, locale))
        }

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        outputs = {key: output for key, output in outputs.items() if key in self._spellings}
        target = Resource(existing) if existing else self._source
        wanted = self._wanted(outputs, everything_untranslatable=not existing)
        splices: list[Splice] = []
        removed: list[FluentEntry] = []
        # A translation may use terms and messages of its own.
        used = set(_REFERENCE.findall(target.file.text)) if prune else set()
        for entry in target.entries:
            model = self._source.by_id.get(entry.id)
            if model is None:
                if prune and entry.id not in used:
                    removed.append(entry)
            elif not existing and entry.id not in wanted:
                removed.append(entry)
            elif target.by_id[entry.id] is entry:
                splices += self._replacements(entry, outputs, locale)
                if existing and any(slot.id in outputs for slot in model.slots):
                    splices += self._missing_slots(entry, model, outputs)
        file = target.file
        splices = [
            Splice(start, end, text.replace("\n", file.newline)) for start, end, text in splices
        ]
        splices += removals(file.text, [(entry.start, entry.end) for entry in removed])
        if existing:
            splices += self._missing_entries(target, wanted, outputs)
        return file.written(spliced(file.text, splices))

    def _wanted(self, outputs: Mapping[str, Output], everything_untranslatable: bool) -> set[str]:
        """The entries that a translation must have. Only a whole message falls back to another
        language, and a reference to a term or a message never does."""
        entries = self._source.by_id
        pending = [
            entry.id
            for entry in entries.values()
            if any(slot.id in outputs for slot in entry.slots)
            or (everything_untranslatable and not self._can_fall_back(entry))
        ]
        wanted: set[str] = set()
        while pending:
            entry = entries.get(pending.pop())
            if entry and entry.id not in wanted:
                wanted.add(entry.id)
                pending += _REFERENCE.findall(self._source.file.text, entry.after_equals, entry.end)
        return wanted

    def _can_fall_back(self, entry: FluentEntry) -> bool:
        return entry.id[0] != "-" and any(slot.id in self._spellings for slot in entry.slots)

    def _spelled(self, slot: Slot, output: Output) -> str:
        return spell(output.runs, slot, self._spellings[slot.id])

    def _replacements(
        self, entry: FluentEntry, outputs: Mapping[str, Output], locale: str
    ) -> Iterable[Splice]:
        for slot in entry.slots:
            output = outputs.get(slot.id)
            if output and self._held(slot, locale) != output.runs:
                yield Splice(slot.start, slot.end, self._spelled(slot, output))

    def _missing_slots(
        self, entry: FluentEntry, model: FluentEntry, outputs: Mapping[str, Output]
    ) -> Iterable[Splice]:
        present = {slot.id: slot for slot in entry.slots}
        offset = entry.after_equals if entry.slots[0].attribute else entry.slots[0].end
        for slot in model.slots:
            if slot.id in present:
                offset = present[slot.id].end
            elif output := outputs.get(slot.id):
                name = f"\n    .{slot.attribute} =" if slot.attribute else ""
                yield Splice(offset, offset, name + self._spelled(slot, output))

    def _missing_entries(
        self, target: Resource, wanted: set[str], outputs: Mapping[str, Output]
    ) -> list[Splice]:
        text = self._source.file.text
        placer = Placer(target.file, "\n")
        for entry in self._source.by_id.values():
            if neighbour := target.by_id.get(entry.id):
                placer.pass_by(neighbour.start, neighbour.end)
            elif entry.id in wanted:
                splices = [
                    Splice(s.start - entry.start, s.end - entry.start, self._spelled(s, output))
                    for s in entry.slots
                    if (output := outputs.get(s.id))
                ]
                translated = spliced(text[entry.start : entry.end], splices)
                placer.add(LINE_END.sub(target.file.newline, translated))
        return placer.splices()


def _is_text(slot: Slot) -> bool:
    return not (slot.attribute and (slot.id[0] == "-" or _NOT_TEXT.fullmatch(slot.attribute)))
