"""The memory's best score for the untranslated texts in view.

They are found in the background once the grid rests, so that neither scrolling nor typing waits.
"""

import asyncio
from collections.abc import Mapping, Sequence

from tabloc.errors import StorageError
from tabloc.memory.paragraphs import segments_of
from tabloc.model.runs import Runs
from tabloc.pace import stand_aside
from tabloc.project.editing.rows import Row
from tabloc.project.memory import opened_memory
from tabloc.ui.core.app import App
from tabloc.ui.core.workspace import Workspace

_REST_SECONDS = 0.4
_MOST_KEPT = 2000

_Question = tuple[int, Runs, str]
"""A row, the source of it or of one of its sentences, and the target language."""


def _questions(row: Row) -> list[_Question | None]:
    """For each of the row's segments. One that has a translation asks nothing."""
    if not row.locale or row.skip:
        return []
    return [None if one.target else (row.id, one.source, row.locale) for one in segments_of(row)]


class BestMatches:
    """Keep it in `workspace.state`."""

    def __init__(self) -> None:
        self.edition = 0
        """Rises when a row should be drawn again."""
        self._scores: dict[_Question, tuple[int, int]] = {}
        """Each with the revision of the database that it was found in."""
        self._wanted: dict[_Question, str] = {}
        self._task: asyncio.Task[None] | None = None

    def of_rows(
        self, app: App, workspace: Workspace, rows: Sequence[Row], source_locales: Mapping[str, str]
    ) -> dict[int, tuple[int, ...]]:
        """What is known of each segment, by row. The rest is then looked for."""
        revision, known = workspace.project.database.revision, {}
        self._wanted = {}
        for row in rows:
            scores = []
            for question in _questions(row):
                score, found_in = self._scores.get(question, (0, -1)) if question else (0, revision)
                if question and found_in != revision and row.block.path in source_locales:
                    self._wanted[question] = source_locales[row.block.path]
                scores.append(score)
            if any(scores):
                known[row.id] = tuple(scores)
        if self._wanted and (self._task is None or self._task.done()):
            self._task = app.spawn(self._search(app, workspace))
        return known

    async def _search(self, app: App, workspace: Workspace) -> None:
        """Starts again whenever other rows come into view."""
        wanted = None
        while wanted is not self._wanted:
            wanted, edition = self._wanted, self.edition
            await asyncio.sleep(_REST_SECONDS)
            if len(self._scores) > _MOST_KEPT:
                self._scores = dict(list(self._scores.items())[_MOST_KEPT // 2 :])
            for question, source_locale in wanted.items():
                await stand_aside()
                is_left = app.route.project != workspace.id or app.route.screen != "texts"
                if wanted is not self._wanted or workspace.busy or is_left:
                    break
                await self._score(workspace, question, source_locale)
            if self.edition != edition:
                app.painter.soon()

    async def _score(self, workspace: Workspace, question: _Question, source_locale: str) -> None:
        (row, source, locale), revision = question, workspace.project.database.revision
        try:
            async with opened_memory(workspace.project) as memory:
                score = await memory.best_score(source, source_locale, locale, row=row)
        except StorageError:  # A borrowed memory cannot be read. The side panel says so.
            score = 0
        self.edition += score != self._scores.pop(question, (0, 0))[0]
        self._scores[question] = score, revision
