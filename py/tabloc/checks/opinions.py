"""Opinions: the errors that a reviewing model saw in a text, kept until either text changes."""

from collections.abc import Sequence
from typing import NamedTuple

from tabloc.checks.base import Finding, Severity
from tabloc.checks.waivers import stamp_of
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint, runs_from_json, runs_to_json
from tabloc.store.overlays import Payload
from tabloc.store.session import Session

_OPINIONS = "opinions/"
"""With a locale after it: `{"text", "source", "opinions"}`; the first two are fingerprints."""

REVIEW = "review-"
"""With a category after it, the check of an opinion's finding."""


class Opinion(NamedTuple):
    category: str
    grade: str
    span: str
    """Words of the translation; empty if the error is at no one place."""
    reason: str
    form: str = ""
    """Of a plural or select, such as "few"."""
    fix: Runs = ()
    """The whole target."""

    @property
    def check(self) -> str:
        """Each is dismissed alone, and stays so if another model finds it in the same words."""
        return f"{REVIEW}{self.category}#{fingerprint(self.form + (self.span or self.reason))[:6]}"

    def finding(self) -> Finding:
        """Never an error, which would hold the text back on a machine's word."""
        message = f"“{self.span}”: {self.reason}" if self.span else self.reason
        message += f" ({self.form})" if self.form else ""
        return Finding(self.check, Severity.WARNING, message, self.fix or None, grade=self.grade)


def set_opinions(
    session: Session, locale: str, block: Block, target: Runs, opinions: Sequence[Opinion]
) -> None:
    if not opinions:
        session.delete_overlay(_OPINIONS + locale, block.key)
        return
    listed = [opinion._asdict() | {"fix": runs_to_json(opinion.fix)} for opinion in opinions]
    payload = {"text": stamp_of(block, target), "source": block.hash, "opinions": listed}
    session.put_overlay(_OPINIONS + locale, block.key, payload)


def opinions_of(
    session: Session, locale: str, texts: Sequence[tuple[Block, Runs]]
) -> dict[str, list[Opinion]]:
    """By key, for those of the texts that have any."""
    keys = [block.key for block, _ in texts]
    stored = session.list_overlays(_OPINIONS + locale, keys) if keys else {}
    return {
        block.key: [_opinion(one, kept["source"] == block.hash) for one in kept["opinions"]]
        for block, runs in (texts if stored else ())
        if (kept := stored.get(block.key)) and kept["text"] == stamp_of(block, runs)
    }


def _opinion(stored: Payload, has_same_codes: bool) -> Opinion:
    return Opinion(**stored | {"fix": runs_from_json(stored["fix"]) if has_same_codes else ()})
