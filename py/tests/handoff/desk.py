"""A small contract, and a project seen by segment."""

from tabloc.handoff.receiving import take_back
from tabloc.handoff.sending import hand_off
from tabloc.memory.paragraphs import segments_of
from tabloc.model.runs import plain_text
from tabloc.project.editing.comments import add_comment, comments_on, new_comment
from tabloc.project.editing.edits import confirm_rows, save_edit
from tests.support import downloads, rows

CONTRACT = """# Terms of sale

The buyer pays in advance. Goods ship **within a week**. Returns are free.

Prices include all taxes. Offers end in May.
"""


class Desk:
    """A project, with its segments by their source's first word."""

    def __init__(self, project):
        self.project = project

    async def segments(self):
        return {
            plain_text(pair.source).split()[0]: (row, index, pair)
            for row in (await rows(self.project)).values()
            for index, pair in enumerate(segments_of(row))
        }

    async def texts(self):
        return {name: plain_text(p.target) for name, (_, _, p) in (await self.segments()).items()}

    async def standing(self):
        return {
            name: "confirmed" if pair.confirmed else pair.maker
            for name, (_, _, pair) in (await self.segments()).items()
        }

    async def write(self, name, text=None, *, confirm=False):
        row, index, _ = (await self.segments())[name]
        texts = [pair.target for pair in segments_of(row)]
        if text is None and len(texts) == 1:
            return await confirm_rows(self.project, "de", [row.id])
        texts[index] = (text,) if text else texts[index]
        return await save_edit(self.project, "de", row.id, texts, confirm=confirm, sentence=index)

    async def say(self, name, text, author=""):
        row, index, _ = (await self.segments())[name]
        await add_comment(self.project, "de", row.id, new_comment(text, author, index))

    async def comments(self):
        segments = await self.segments()
        return sorted(
            (name, comment.author, comment.text)
            for name, (row, index, _) in segments.items()
            for comment in comments_on(self.project, [row]).get(row.id, ())
            if (comment.sentence or 0) == index
        )

    async def send(self, kind):
        return (await hand_off(self.project, "de", kind=kind)).data

    async def download(self):
        return (await downloads(self.project))["job.de.xlf"].encode()

    async def take(self, data):
        """What happened to anything but the unchanged segments."""
        self.report = await take_back(self.project, "back", data)
        counts = {outcome.name.lower(): n for outcome, n in self.report.counts.items()}
        return {name: count for name, count in counts.items() if name != "unchanged"}
