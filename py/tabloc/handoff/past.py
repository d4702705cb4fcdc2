"""What has happened to a row since it was handed off."""

import re
from itertools import pairwise

from tabloc.handoff.units import FlatForms
from tabloc.model.runs import Runs, spelled
from tabloc.model.targets import Target
from tabloc.project.editing.rows import Row
from tabloc.project.project import Project

FROM_COLLEAGUE = "hand-off"


class Past:
    def __init__(self, project: Project, row: Row, stamp: str) -> None:
        """`stamp` is that of the target as it was sent."""
        self.sent: Runs = row.target.runs if row.target else ()
        """Empty if it had no target, or that is not known."""
        self.forms = FlatForms(row.block, row.locale, self.sent)
        """Of the target that was sent, whose own forms and codes the file's ids refer to."""
        self.has_changed = self.forms.stamp != stamp
        self._since: list[Target] = []
        """Newest first."""
        if not (self.has_changed or row.target is None):
            return
        self.sent, self.forms = (), FlatForms(row.block, row.locale, ())
        for entry in project.store.history(row.id, row.locale):
            if entry.target:
                forms = FlatForms(row.block, row.locale, entry.target.runs)
                if forms.stamp == stamp:
                    self.sent, self.forms = entry.target.runs, forms
                    break
                self._since.append(entry.target)

    def _arrivals(self, runs: Runs, is_sentence: bool) -> list[Target]:
        """The versions that brought this text, newest first."""
        text = spelled(runs).strip()

        def holds(whole: Runs) -> bool:
            return _has_sentence(spelled(whole), text) if is_sentence else whole == runs

        held = [*(holds(version.runs) for version in self._since), holds(self.sent)]
        changes = zip(self._since, pairwise(held), strict=True)
        return [version for version, (now, before) in changes if now and not before]

    def came_back(self, runs: Runs, *, is_sentence: bool = False) -> bool:
        """Whether the text that stands now is from a returned file, and not from here."""
        newest = self._arrivals(runs, is_sentence)[:1]
        return any(version.origin.name == FROM_COLLEAGUE for version in newest)

    def was_taken_in(self, runs: Runs, *, is_sentence: bool = False) -> bool:
        arrivals = self._arrivals(runs, is_sentence)
        return any(version.origin.name == FROM_COLLEAGUE for version in arrivals)


def _has_sentence(paragraph: str, sentence: str) -> bool:
    """And not merely as the end or the start of a longer one."""
    after = r"(?![\w,]| \w)" * sentence[-1:].isalnum()
    return bool(re.search(rf"(?<![\w,])(?<![\w,] ){re.escape(sentence)}{after}", paragraph))
