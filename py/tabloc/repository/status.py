"""Where each language stands, by the files and their ledger."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.states import UNDONE, Standing, verdict
from tabloc.model.targets import Maker, Status
from tabloc.project.project import Project
from tabloc.project.quality.checking import ExportGate
from tabloc.providers.registry import PROVIDERS
from tabloc.repository.folder import LOCK
from tabloc.repository.reading import Reading
from tabloc.tracking.changes import Named
from tabloc.tracking.keyless import NOT_OURS, UNPAIRED
from tabloc.tracking.ledger import Place, details_of
from tabloc.tracking.texts import FileText

TextPlace = tuple[str, str, str]
"""A translation's path and locale, and a block's id."""


class Undone(NamedTuple):
    path: str
    key: str
    locale: str
    state: Standing


@dataclass(slots=True)
class RepositoryStatus:
    locales: dict[str, Counter[Standing]]
    places: dict[Place, Counter[Standing]] = field(default_factory=dict)
    confirmed: Counter[Place] = field(default_factory=Counter)
    """How many of people's texts they have confirmed."""
    undone: list[Undone] = field(default_factory=list)
    edited: list[Undone] = field(default_factory=list)
    """By hand, since the lock was written."""
    unrecorded: int = 0
    """Texts of which nothing is known, because there is no lock."""
    held_back: list[str] = field(default_factory=list)
    """The files that a run would leave untouched, until a person decides."""
    out_of_step: list[str] = field(default_factory=list)
    """The files in which a run would move list items, or drop a key's second spelling."""

    lagging: list[str] = field(default_factory=list)
    """The pages in which a run would change more than wording."""

    @property
    def is_up_to_date(self) -> bool:
        files = self.held_back or self.out_of_step or self.lagging
        return not (self.undone or self.unrecorded or files)


def refused_texts(project: Project, reading: Reading) -> set[TextPlace]:
    """The machine's texts in the files that a run would replace. Use inside `reading`."""
    gates = cache(lambda locale: ExportGate(project, locale))
    refused, standing_of = set(), _standings()
    for translation in reading.translations:
        path, locale = translation.place
        for block_id, (_, skip, block) in translation.source.stored.items():
            text = translation.texts.get(block_id)
            if not text or skip or text.entry.by_person:
                continue
            if standing_of(block, text, False) is Standing.MACHINE:
                target = text.entry.as_target(text.found.runs)
                if target.origin.maker is Maker.MACHINE and gates(locale).is_refused(block, target):
                    refused.add((path, locale, block.id))
    return refused


def status_of(reading: Reading, refused: Collection[TextPlace] = ()) -> RepositoryStatus:
    config, has_lock = reading.config, reading.contents[LOCK] is not None
    status = RepositoryStatus(
        {c: Counter() for c in config.all_locales if c != config.source_locale}
    )
    standing_of = _standings()
    for translation in reading.translations:
        path, locale = translation.place
        counts = status.places[path, locale] = Counter()
        inherits = locale in reading.inherits.get(translation.source.record.path, ())
        if translation.problem not in ("", NOT_OURS):
            status.held_back.append(path)
        if translation.lags and not translation.problem:
            status.lagging.append(path)
        if translation.is_out_of_step and path not in status.out_of_step:
            status.out_of_step.append(path)
        for block_id, (_, skip, block) in translation.source.stored.items():
            if skip or block.is_locked(locale):
                continue
            text = translation.texts.get(block_id)
            standing = standing_of(block, text, inherits)
            is_new = text and not text.vouched and text.entry.by_person
            if translation.problem in UNPAIRED:
                standing = Standing.UNKNOWN
            elif translation.data is None:
                standing = _standing(block, None, inherits)
            elif is_new and not has_lock:
                standing = Standing.UNKNOWN
                status.unrecorded += 1
            elif (path, locale, block.id) in refused:
                standing = Standing.REFUSED
            counts[standing] += 1
            if text and standing is Standing.PERSON and Status.CONFIRMED in text.entry.flags:
                status.confirmed[path, locale] += 1
            if standing in UNDONE:
                status.undone.append(Undone(*Named.of(path, block), locale, standing))
            if is_new and has_lock:
                status.edited.append(Undone(*Named.of(path, block), locale, standing))
        status.locales[locale].update(counts)
    return status


def _standings() -> Callable[[Block, FileText | None, bool], Standing]:
    """A text's languages mostly stand alike, whatever their words are."""
    known: dict[object, Standing] = {}

    def standing_of(block: Block, text: FileText | None, inherits: bool) -> Standing:
        facts = block, inherits, text and (text.is_there, text.entry.source, text.entry[4:])
        return known.get(facts) or known.setdefault(facts, _standing(block, text, inherits))

    return standing_of


def _standing(block: Block, text: FileText | None, inherits: bool) -> Standing:
    if text is None or text.entry.is_fallback:
        return verdict(None, block.hash, inherits=inherits).standing
    target = text.entry.as_target(text.found.runs)
    if not text.is_there and target.status is not Status.DRAFT:
        return verdict(None, block.hash, inherits=inherits).standing
    outdated = text.entry.details not in ("", details_of(block, by_person=target.by_person))
    if outdated and target.origin.maker is Maker.MACHINE:
        provider = PROVIDERS.get(target.provider)
        outdated = provider is not None and provider.takes_instructions
    return verdict(target, block.hash, outdated=outdated).standing
