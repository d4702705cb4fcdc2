"""A file put together as its format's writer does, so that it shows what a download would."""

from collections.abc import Mapping
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.formats.base import Document, Output
from tabloc.formats.decoding import BEST_GUESS
from tabloc.formats.docx.document import WordDocument
from tabloc.formats.registry import format_by_id
from tabloc.formats.text import TextFile
from tabloc.model.runs import Code, Runs
from tabloc.pace import breathe
from tabloc.preview.inert import InertHtml
from tabloc.preview.markdown import markdown_html
from tabloc.preview.marks import marked
from tabloc.preview.word import WordPage
from tabloc.project.importing.sources import counterparts
from tabloc.project.project import Project

MAX_BYTES = 300_000
"""Writing a file cannot be interrupted, and edits wait to be saved while it lasts."""
MAX_WORD_TEXTS = 5_000
"""A Word file's size is mostly that of its pictures, which are not shown."""


class PreviewPage(NamedTuple):
    html: str
    css: str
    body_class: str


def _has_half_a_pair(source: Runs, target: Runs) -> bool:
    halves = {run.data for run in source if isinstance(run, Code) and run.role != "placeholder"}
    return any(
        isinstance(run, Code) and run.role == "placeholder" and run.data in halves for run in target
    )


async def preview(project: Project, file_id: int, locale: str) -> PreviewPage:
    """Unlike a download, it shows drafts and stale texts too, unless a tag is left open."""
    async with project.reading():
        record = project.files.get(file_id)
        if record is None or not (markup := format_by_id(record.format).preview):
            raise TablocError("Only Markdown, HTML and Word files have a preview.")
        data = project.files.data(record)
        if markup != "word" and len(data) > MAX_BYTES:
            raise TablocError(f"A file of more than {MAX_BYTES // 1000} KB has no preview.")
        document = project.document(record, data)
        if len(document.blocks) > MAX_WORD_TEXTS and markup == "word":
            raise TablocError(f"A document of more than {MAX_WORD_TEXTS:,} texts has no preview.")
        stored = counterparts(project.blocks.of_file(file_id), document)
        targets = project.store.targets_at(locale, [old.row for old in stored if old])
    outputs: dict[str, Output] = {}
    untranslated: set[int] = set()
    for block, old in zip(document.blocks, stored, strict=True):
        if old is None:
            continue
        target = targets.get(old.row)
        runs = target.runs if target and not _has_half_a_pair(block.source, target.runs) else ()
        if not runs and not old.skip:
            untranslated.add(old.row)
        outputs[block.id] = Output(marked(old.row, runs or block.source))
        await breathe()
    inert = InertHtml(untranslated)
    if isinstance(document, WordDocument):
        for html in WordPage(document, outputs).pieces():
            inert.feed(html)
            await breathe()
    else:
        inert.feed(await _written_html(document, locale or record.locale, outputs, markup))
    inert.close()
    return PreviewPage("".join(inert.html), "\n".join(inert.css), inert.body_class)


async def _written_html(
    document: Document, locale: str, outputs: Mapping[str, Output], markup: str
) -> str:
    written = document.write(locale, outputs).data
    with document.options.decoding() as known:
        known.chosen = known.chosen or BEST_GUESS
        text = TextFile(written).text
    await breathe()
    if markup != "html":
        text = markdown_html(text, mdx=markup == "mdx")
        await breathe()
    return text
