"""Choosing what goes into a translation file: current, valid targets, and nothing else new."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tabloc.formats.base import Document, Found, Output, Shape
from tabloc.inline.liberties import breakages
from tabloc.inline.prose import is_prose
from tabloc.inline.segments import layout
from tabloc.memory.paragraphs import SentencePair, assembled
from tabloc.memory.standing import with_source_for_gaps
from tabloc.model.blocks import Block
from tabloc.model.figures import offers
from tabloc.model.runs import Choice, Runs
from tabloc.model.states import Handover, State, verdict
from tabloc.model.targets import Maker, Status, Target, came_from_file
from tabloc.project.quality.checking import ExportGate
from tabloc.store.blocks import Skip
from tabloc.store.grid import NOT_PROSE


@dataclass(slots=True)
class Counts:
    translated: int = 0
    missing: int = 0
    stale: int = 0
    invalid: int = 0
    drafts: int = 0
    faulty: int = 0
    """Broken texts that the file has already, and keeps."""
    stale_absent: int = 0
    drafts_absent: int = 0
    """Those of `stale` and `drafts` of which the file has no translation."""
    in_part: int = 0
    """Those of `stale` that are written without their changed sentences."""
    sentences: int = 0
    """How many sentences that leaves in the source language."""
    figures: int = 0
    """Figures and dates that keep the source's spelling, though the target has another."""

    @property
    def left_over(self) -> int:
        """Texts with no valid target: left out, or left as the file had them."""
        return self.missing + self.stale + self.invalid + self.drafts + self.faulty


@dataclass(slots=True)
class TargetMerge:
    """One source file into one locale."""

    document: Document
    locale: str
    counts: Counts
    held: Mapping[str, Found]
    """What the translation held when it was last seen, by stored block id."""
    afresh: bool
    """The file is generated, not edited: what it held survives only if it is written again."""
    exists: bool
    allow_pseudo: bool
    gate: ExportGate
    held_back: list[tuple[str, Block]]
    """Gets the locale and block of the texts that are counted as invalid."""
    standing: Callable[[Block, Target], Sequence[SentencePair]]
    """A stale paragraph's sentences, with the translations that still fit."""
    source_locale: str
    inherits: bool = False

    def outputs(
        self, entries: Sequence[tuple[str, Block, Skip, Target | None]]
    ) -> dict[str, Output]:
        """Takes the id of each of the document's blocks, and its stored block, skip and target."""
        return {
            id_in_file: output
            for id_in_file, block, skip, target in entries
            if (output := self._output(block, skip, target, self.held.get(block.id)))
        }

    def _output(
        self, block: Block, skip: Skip, target: Target | None, held: Found | None
    ) -> Output | None:
        counts, tracks = self.counts, self.document.tracks_confirmation
        if block.is_locked(self.locale):
            return None
        if self.inherits and verdict(target, block.hash, inherits=True).state is State.INHERITED:
            return None  # Even a copy of a number or an address would hide the base language's.
        figure = skip is Skip.FIGURE
        foreign = figure and bool(offers(block.source, self.source_locale, self.locale))
        found = verdict(target, block.hash, skipped=bool(skip), figure=figure, foreign=foreign)
        handover = found.handover
        counts.figures += found.state is State.FIGURE
        is_unwanted = target and target.origin.maker is Maker.PSEUDO and not self.allow_pseudo
        if target is None or is_unwanted or (handover is Handover.NOTHING and not target.by_person):
            if skip in (Skip.NOT_PROSE, Skip.FIGURE) and self.document.shape is Shape.MONOLINGUAL:
                return self._unless_held(Output(_copy(block, self.locale)), held)
            counts.missing += not skip
            is_free = held is None or held.runs in (block.source, held.source)
            is_wordless = skip is Skip.FIGURE or not is_prose(block.source)
            if self.document.needs_every_target and is_free and is_wordless:
                return self._unless_held(Output(_copy(block, self.locale), copied=True), held)
            return None

        keep = self.afresh and (self.exists or target.by_person)
        invalid = counts.invalid
        is_there = held is not None and held.runs == target.runs
        if handover is Handover.NOTHING:
            counts.missing += 1
        elif handover is Handover.STALE:
            counts.stale += 1
            if not (keep and is_there) and (output := self._in_part(block, target, held)):
                return output
        elif is_there and handover is Handover.TEXT and self.gate.is_broken(block, target.runs):
            counts.faulty += 1
        elif not is_there and self._is_held_back(block, target):
            counts.invalid += 1
            self.held_back.append((self.locale, block))
            # The text that was last handed over stays, as it would in a file on disk.
            keep = keep or bool(
                self.afresh and held and held.runs != block.source and self._was_fine(block, held)
            )
        elif handover is Handover.DRAFT:
            counts.drafts += 1
            if self.document.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL) and (
                not held or (tracks and not is_there and not came_from_file(target))
            ):
                return Output(target.runs, draft=True)
        else:
            counts.translated += 1
            is_machines = target.origin.maker in (Maker.MACHINE, Maker.PSEUDO)
            is_machines |= tracks and target.has_unread_text
            is_confirmed = tracks and target.status is Status.CONFIRMED
            is_recalled = target.origin.maker is Maker.MEMORY and not self.document.is_hand_off
            output = Output(target.runs, False, is_machines, is_confirmed, tracks and is_recalled)
            clears_flag = held and (
                held.as_output.draft
                or (held.machine and target.by_person)
                or held.confirmed != is_confirmed
            )
            if clears_flag and not came_from_file(target):
                return output
            return self._unless_held(output, held)

        kept = self._kept(block, target, held) if keep else None
        left = kept if self.afresh else held
        if left is None or left.runs == block.source:
            counts.stale_absent += handover is Handover.STALE
            counts.drafts_absent += handover is Handover.DRAFT and counts.invalid == invalid
        return kept

    def _kept(self, block: Block, target: Target, held: Found | None) -> Output | None:
        if held and _has_choice(held.runs) == _has_choice(block.source):
            return held.as_output
        if self.document.shape is Shape.KEYLESS and came_from_file(target):
            return Output(target.runs)  # An alignment cut it out of, or joined it from, the file's.
        return None

    def _in_part(self, block: Block, target: Target, held: Found | None) -> Output | None:
        """A paragraph whose changed sentences are in the source language, and the rest is not."""
        is_real = target.origin.maker is not Maker.PSEUDO and target.status is not Status.DRAFT
        if not (self.afresh and is_real) or came_from_file(target) or block.kind in NOT_PROSE:
            return None
        pairs = self.standing(block, target)
        runs = with_source_for_gaps(pairs)
        if not any(pair.target for pair in pairs) or (self.exists and held and held.runs != runs):
            return None
        # The checks are asked about the translated sentences, as the rest is known to be none.
        done = [pair for pair in pairs if pair.target]
        part = block.with_source(assembled([pair._replace(target=pair.source) for pair in done]))
        if self.gate.is_broken(block, runs) or self.gate.has_errors(
            part, target._replace(runs=assembled(done))
        ):
            return None
        self.counts.in_part += 1
        self.counts.sentences += len(pairs) - len(done)
        return Output(runs, machine=target.origin.maker is Maker.MACHINE)

    def _is_held_back(self, block: Block, target: Target) -> bool:
        """A limit or a term holds back only new text. Pseudo text is meant to break them."""
        if target.origin.maker is Maker.PSEUDO:
            return self.gate.is_broken(block, target.runs)
        return self.gate.has_errors(block, target)

    def _was_fine(self, block: Block, held: Found) -> bool:
        return not breakages(block, held.runs, self.locale)

    def _unless_held(self, output: Output, held: Found | None) -> Output | None:
        return None if held and held.runs == output.runs and not self.afresh else output


def _has_choice(runs: Runs) -> bool:
    return any(isinstance(run, Choice) for run in runs)


def _copy(block: Block, locale: str) -> Runs:
    """A URL or a number is not sent, but a file that may be used alone still needs it."""
    if not _has_choice(block.source):
        return block.source
    forms = layout(block.source, locale, (), block.syntax)
    return forms.assemble([segment.runs for segment in forms.segments])
