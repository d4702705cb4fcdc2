"""Search and replace in translations. Only words change: a code is never searched."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from tabloc.inline.liberties import breakages
from tabloc.model.blocks import Change
from tabloc.model.locales import language
from tabloc.model.runs import Choice, Run, Runs, joined
from tabloc.model.targets import Maker, Status
from tabloc.pace import breathe, pages
from tabloc.project.editing.edits import keeping_flags, persons_edit
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.editing.undo import change_rows
from tabloc.project.project import Project
from tabloc.project.quality.checking import ExportGate

_DOTTED = ("tr", "az")
"""Languages in which the capital of i has a dot."""


@dataclass(frozen=True)
class Replacement:
    find: str
    put: str
    match_case: bool = False
    whole_words: bool = False
    locale: str = ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(re.escape(self.find), 0 if self.match_case else re.IGNORECASE)

    def applied(self, runs: Runs) -> Runs:
        return joined(map(self._in_run, runs)) if self.find else runs

    def _in_run(self, run: Run) -> Run:
        if isinstance(run, Choice):
            variants = tuple((key, self.applied(variant)) for key, variant in run.variants)
            return replace(run, variants=variants)
        return self._pattern.sub(self._for_match, run) if isinstance(run, str) else run

    def _for_match(self, match: re.Match[str]) -> str:
        text, (start, end) = match.string, match.span()
        if self.whole_words and any(
            map(_is_in_word, text[start - 1 : start] + text[end : end + 1])
        ):
            return match[0]
        if self.match_case:
            return self.put
        return self._in_case_of(match[0], is_inside=text[start - 1 : start].isalpha())

    def _in_case_of(self, hit: str, *, is_inside: bool) -> str:
        """Where a hit's case departs from what was asked for, the new words' does too."""
        find, put = self.find, self.put
        if _is_shouted(hit):
            return put if _is_shouted(find) else self._upper(put)
        if find.casefold() == put.casefold():
            return put  # The case is what is being corrected.
        if _is_shouted(find) and put.isupper():
            find, put = self._lower(find), self._lower(put)
        if hit[0].isupper() and find[0].islower():
            return self._upper(put[:1]) + put[1:]
        is_name = any(map(str.isupper, put.partition(" ")[0][1:]))  # As "PDF" or "GitHub" is.
        if hit[0].islower() and (is_inside or find[0].isupper()) and not is_name:
            return self._lower(put[:1]) + put[1:]
        return put

    def _upper(self, text: str) -> str:
        return (text.replace("i", "İ") if language(self.locale) in _DOTTED else text).upper()

    def _lower(self, text: str) -> str:
        text = text.replace("I", "ı") if language(self.locale) in _DOTTED else text
        return text.replace("İ", "i").lower()


def _is_shouted(text: str) -> bool:
    return text.isupper() and sum(map(str.isupper, text)) > 1


def _is_in_word(character: str) -> bool:
    """Unlike `\\w`, it counts the vowel signs of Indic scripts."""
    return unicodedata.category(character)[0] in "LMN"


class ReplaceHit(NamedTuple):
    row: int
    key: str
    old: Runs
    new: Runs
    refusal: str
    """Why the new text would be broken, if it would."""


async def find_hits(
    project: Project, locale: str, ids: Sequence[int], replacement: Replacement
) -> list[ReplaceHit]:
    hits = []
    async with project.reading():
        gate = ExportGate(project, locale)
        for page in pages(ids):
            targets = project.store.targets_at(locale, page)
            changed = {
                row: new
                for row, target in targets.items()
                if target.origin.maker is not Maker.PSEUDO
                and (new := replacement.applied(target.runs)) != target.runs
            }
            for row in rows_at(project, locale, list(changed)):
                if row.block.is_locked(locale):
                    continue
                old, new = targets[row.id].runs, changed[row.id]
                refusal = _refusal(gate, row, new)
                hits.append(ReplaceHit(row.id, row.block.name or row.block.path, old, new, refusal))
            await breathe()
    return hits


def _refusal(gate: ExportGate, row: Row, new: Runs) -> str:
    if not new:
        return "The translation has no text."
    block, old = row.block, row.target
    if found := breakages(block, new, row.locale):
        return found[0].message
    if old and gate.has_errors(block, old._replace(runs=new)) and not gate.has_errors(block, old):
        return "It would fail a check that keeps it out of the download."
    return ""


async def replace_hits(project: Project, locale: str, hits: Sequence[ReplaceHit]) -> int:
    """Unless it is refused, or has changed since. A machine's text is kept, but stays unread."""
    by_row = {hit.row: hit for hit in hits}

    def change(row: Row) -> Change | None:
        hit, target = by_row[row.id], row.target
        if target is None or target.runs != hit.old or hit.refusal:
            return None
        confirm = target.status is Status.CONFIRMED
        return keeping_flags(row, persons_edit(project, row, hit.new, confirm=confirm))

    return await change_rows(project, locale, list(by_row), change)
