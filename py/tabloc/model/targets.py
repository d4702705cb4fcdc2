"""A block's translation into one locale, and who made it."""

from enum import StrEnum
from typing import NamedTuple

from tabloc.model.runs import Runs

UNREAD = "unread"
"""The `config` of a person's target, while some of it is machine text that nobody has reviewed."""

FROM_FILE = "file"
FROM_EDITOR = "editor"


class Maker(StrEnum):
    PERSON = "person"
    MACHINE = "machine"
    MEMORY = "memory"
    PSEUDO = "pseudo"


_PERSON = Maker.PERSON
"""Asked of every text many times, and an enum's member is slow to look up."""


class Status(StrEnum):
    DRAFT = "draft"
    """A person's unfinished text: protected, but not done."""
    PARTIAL = "partial"
    """A person's plural that lacks some forms. A run adds those, and keeps theirs."""
    COPIED = "copied"
    """Found in a file, and the same as the source. Nobody has said whether that is right."""
    TRANSLATED = "translated"
    CONFIRMED = "confirmed"


class Review(StrEnum):
    """Why a usable target should be looked at."""

    CONFLICT = "conflict"
    """Edited both in the file and in the project; the other text is the target's alternative."""
    ECHO = "echo"
    """The provider twice answered with the source. Only the first release saved such a text."""
    PIECEWISE = "piecewise"
    """The model dropped the codes, so the text between them was translated piece by piece."""
    LOSSY = "lossy"
    """The model does not have one of the characters, and may have left it out."""
    ADAPTED = "adapted"
    """A match from the memory was given other numbers or tags."""
    REWORDED = "reworded"
    """Part of the source changed, and a run followed it. The person's text is the alternative."""
    CONTEXT = "context"
    """The note, terms or instructions changed after a person wrote it."""
    UNVERIFIED = "unverified"
    """The lock was lost, so it is not known who wrote it, or for which source."""


class Origin(NamedTuple):
    maker: Maker
    name: str = ""
    """The model of a machine; "file" or "editor" for a person."""
    context: str = ""
    """The fingerprint of the terms, instructions and note that governed the text."""


class Target(NamedTuple):
    runs: Runs
    origin: Origin
    source: str = ""
    """The hash of the source that it was made from."""
    status: Status = Status.TRANSLATED
    provider: str = ""
    config: str = ""
    """The fingerprint of the recipe."""
    review: Review | None = None
    alternative: Runs = ()
    """A text offered beside this one: the other side of a conflict, or a suggestion."""

    @property
    def by_person(self) -> bool:
        return self.origin.maker is _PERSON

    @property
    def has_unread_text(self) -> bool:
        return not self.by_person or self.config == UNREAD


def came_from_file(target: Target) -> bool:
    return target.by_person and target.origin.name == FROM_FILE


def may_replace(old: Target | None, new: Target) -> bool:
    """A machine never overwrites a person, and pseudo text never overwrites real text."""
    if old is None or new.by_person:
        return True
    if old.by_person:
        return False
    return new.origin.maker is not Maker.PSEUDO or old.origin.maker is Maker.PSEUDO
