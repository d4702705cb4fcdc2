"""What a returned file holds, whatever kind of file it is."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.handoff.units import SentSentence, SentUnit, UnitStage, least, target_stamp
from tabloc.model.comments import Comment
from tabloc.model.targets import Status

UNFINISHED = (UnitStage.NEW, UnitStage.REVIEW)


class ReturnedForm(NamedTuple):
    text: str
    """With codes as `<1/>` and `<2>…</2>`, or spelled out."""
    stage: UnitStage
    problem: str = ""
    """Why it cannot be taken in."""
    keeps_spaces: bool = True
    """False if the tool dropped `xml:space`, and so may have folded the white space."""
    is_marked_anew: bool = False
    is_edited: bool | None = None
    """None if only the stamp of the whole text can tell."""


class ReturnedSentence(NamedTuple):
    form: ReturnedForm
    sent: SentSentence
    source: str
    """From `words_stamp`."""
    label: str

    @property
    def is_edited(self) -> bool:
        return bool(self.form.is_edited and self.form.text)

    @property
    def status(self) -> Status:
        return _status([self.form], self.sent.stage)

    @property
    def has_news(self) -> bool:
        return self.is_edited or self.status is Status.CONFIRMED or bool(self.form.problem)


@dataclass(slots=True)
class ReturnedText:
    sent_unit: SentUnit
    path: str
    label: str
    """Its number or key, or its source as the file has it."""
    forms: dict[int, ReturnedForm] = field(default_factory=dict)
    """A paragraph is one form, whether or not it also comes as sentences."""
    sentences: dict[int, ReturnedSentence] = field(default_factory=dict)
    """By index. A table may have lost some."""
    sent_sentences: int = 0
    comments: list[Comment] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return [form.text for _, form in sorted(self.forms.items())]

    @property
    def stage(self) -> UnitStage:
        return least(form.stage for form in self.forms.values())

    @property
    def is_edited(self) -> bool:
        """An emptied target is no edit: tools drop the drafts that nobody has confirmed."""
        known = [form for form in self.forms.values() if form.is_edited is not None]
        if known:
            return any(form.is_edited and (form.text or form.problem) for form in known)
        return any(self.texts) and target_stamp(self.texts) != self.sent_unit.target

    @property
    def status(self) -> Status:
        return _status(self.forms.values(), self.sent_unit.stage)

    @property
    def has_news(self) -> bool:
        if self.sentences:
            return any(sentence.has_news for sentence in self.sentences.values())
        return self.is_edited or self.status is Status.CONFIRMED


class Returned(NamedTuple):
    texts: list[ReturnedText]
    foreign: int
    """The number of units or rows that no hand-off held."""


def _status(forms: Collection[ReturnedForm], sent: UnitStage) -> Status:
    """Only a state that the colleague's tool changed says anything: many leave it alone."""
    stage = least(form.stage for form in forms)
    if stage is UnitStage.SIGNED_OFF:
        is_new = stage is not sent or any(form.is_marked_anew for form in forms)
        return Status.CONFIRMED if is_new and any(f.text for f in forms) else Status.TRANSLATED
    is_lower = stage in UNFINISHED and sent not in UNFINISHED
    is_doubted = is_lower or (stage, sent) == (UnitStage.REVIEW, UnitStage.NEW)
    is_machines = any(form.is_marked_anew and form.stage in UNFINISHED for form in forms)
    return Status.DRAFT if is_doubted or is_machines else Status.TRANSLATED
