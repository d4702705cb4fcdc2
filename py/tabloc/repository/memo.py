"""What a command found in each translation file, kept while reading it would come to the same.

A text may move among the files of one language. A file that stands apart has nothing to give to
another, and nothing to take from one, so its note holds whatever happens to the others. Any other
note holds only while every file of its language is spared.

Where only the source has changed, the file is read, but a run passes over its `resting` texts.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tabloc.model.runs import Choice
from tabloc.repository.lock import place_digests
from tabloc.repository.watching import digest_of
from tabloc.tracking.ledger import Place
from tabloc.tracking.lists import is_listed
from tabloc.tracking.texts import Source, TranslationFile

_CHOICE = "*"


class OutputFile(NamedTuple):
    """A translation file, which may hold several languages."""

    source: str
    locales: list[str]


class FileNote(NamedTuple):
    stamp: str
    is_apart: bool
    advice: dict[str, str]
    """By locale, what reading it says of plurals."""
    asked: list[str]
    """The keys of the blocks whose other languages a check of it has looked at."""
    found: Any
    """What the command needs in place of reading it."""
    own_stamp: str = ""
    """Of all but its source."""
    awake: list[str] | None = None
    """The ids that a run has to look at even if their source is the same. None for all."""


@dataclass(slots=True)
class Memo:
    notes: dict[str, FileNote] = field(default_factory=dict)
    """By the translation's path."""
    keys: dict[str, bool] = field(default_factory=dict)
    """The keys that texts link to, and whether any source had each."""
    witnesses: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The targets of each block that was `asked` about, by locale."""
    blocks: dict[str, dict[str, str]] = field(default_factory=dict)
    """By source, the `block_digests` that the notes were made with."""

    @classmethod
    def from_json(cls, stored: Any) -> "Memo":
        notes, *others = stored or ({},)
        return cls({path: FileNote(*note) for path, note in notes.items()}, *others)

    def to_json(self) -> object:
        return self.notes, self.keys, self.witnesses, self.blocks

    def forget(self, paths: Collection[str]) -> bool:
        """Answers whether there were any."""
        self.notes = {path: note for path, note in self.notes.items() if path not in paths}
        return bool(paths)

    def holding(self, stamps: "FileStamps", but: Container[str] = ()) -> dict[str, FileNote]:
        held = {
            path: note
            for path, note in self.notes.items()
            if path not in but and note.stamp == stamps.of(path, is_apart=note.is_apart)
        }
        outputs = stamps.outputs
        while True:
            read = {code for path in outputs.keys() - held for code in outputs[path].locales}
            left = {
                path: note
                for path, note in held.items()
                if note.is_apart or read.isdisjoint(outputs[path].locales)
            }
            if len(left) == len(held):
                return left
            held = left


class FileStamps:
    """Digests of all that reading each translation file depends on."""

    def __init__(
        self,
        outputs: Mapping[str, OutputFile],
        contents: Mapping[str, str],
        sources: Mapping[str, str],
        lock: bytes | None,
    ) -> None:
        """`contents` are the digests of everything but the `sources` and the lock."""
        self.outputs = outputs
        lines = place_digests(lock) if contents else {}
        self.own = {
            path: digest_of(stamp, [lines.get((path, code)) for code in outputs[path].locales])
            for path, stamp in contents.items()
            if lines
        }
        self._whole = {path: own + sources[outputs[path].source] for path, own in self.own.items()}
        by_language = defaultdict(list)
        for path, locale in places_in(outputs):
            by_language[locale].append((path, self._whole.get(path)))
        # A file that no source is translated into any more may have texts to give.
        strays = {locale for _, locale in lines.keys() - set(places_in(outputs))}
        self._languages = {c: digest_of(own) for c, own in by_language.items() if c not in strays}

    def of(self, path: str, *, is_apart: bool) -> str | None:
        if is_apart or path not in self._whole:
            return self._whole.get(path)
        languages = [self._languages.get(code) for code in self.outputs[path].locales]
        return digest_of(languages) if all(languages) else None


def block_digests(source: Source) -> dict[str, str]:
    """By id, of all that is known of each text."""
    syntax = source.document.syntax.name
    return {
        key: _CHOICE * any(isinstance(run, Choice) for run in b.source)
        + digest_of(syntax, skip, b.source, b.name, b.note, b.max_length, b.kind, {**b.properties})[
            :16
        ]
        for key, (_, skip, b) in source.stored.items()
    }


class SourceEdit(NamedTuple):
    """How a source differs from the one that the notes were made with."""

    same: set[str]
    """The ids of its unchanged texts, but for plurals, whose forms depend on each other."""
    only_adds: bool
    """No key has gone, and no plural or list has changed."""

    @classmethod
    def of(cls, source: Source, old: Mapping[str, str]) -> "SourceEdit":
        new = block_digests(source)
        differing = dict(old.items() - new.items()), dict(new.items() - old.items())
        is_reshaped = any(
            own.startswith(_CHOICE) or is_listed(key, source.document.lists)
            for side in differing
            for key, own in side.items()
        )
        same = {key for key, own in new.items() & old.items() if not own.startswith(_CHOICE)}
        return cls(same, old.keys() <= new.keys() and not is_reshaped)


def places_in(outputs: Mapping[str, OutputFile], paths: Iterable[str] | None = None) -> list[Place]:
    chosen = outputs if paths is None else paths
    return [(path, code) for path in chosen for code in outputs[path].locales]


def is_settled(translation: TranslationFile) -> bool:
    """Whether it may have a note at all. A page's links lead to other pages."""
    is_unsettled = translation.problem or translation.former or translation.is_out_of_step
    if translation.source.is_keyless or is_unsettled or translation.displaces:
        return False
    return all(text.is_there and not text.donor for text in translation.texts.values())


def is_vouched_for(translation: TranslationFile) -> bool:
    """Whether the lock knows all its texts."""
    return all(text.vouched and not text.recalled for text in translation.texts.values())


def stands_apart(translation: TranslationFile, *, is_recorded: bool) -> bool:
    """Of one that is settled. With `is_recorded`, the lock has since learnt of all its texts."""
    source = translation.source
    if not translation.data or len(translation.texts) != len(source.document.blocks):
        return False
    if any(entry.key not in source.stored or entry.is_moved for entry in translation.entries):
        return False
    return is_recorded or is_vouched_for(translation)
