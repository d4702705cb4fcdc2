"""What a page's words also name, and must go on naming: headings' anchors and options' values."""

from collections.abc import Sequence

from tabloc.formats.base import Document
from tabloc.formats.markdown.document import MarkdownDocument
from tabloc.formats.markdown.pins import Links, linked_anchors, pin_edits
from tabloc.formats.prose.document import Edited, ProseDocument
from tabloc.formats.prose.options import value_edits
from tabloc.project.importing.sources import counterparts
from tabloc.project.project import Project
from tabloc.store.files import FileRecord
from tabloc.tracking import keyless

_LINKING = ("markdown", "mdx", "html")


def _links(project: Project, locale: str, is_own: bool) -> Links:
    """A person's page is not touched for a link that its translator has changed."""
    wanted: set[str] = set()
    theirs: set[str] = set()
    for source in project.files.sources():
        if source.format in _LINKING and (
            anchors := project.files.found_in(source, linked_anchors)
        ):
            translation = project.files.translation(source, locale) if is_own else None
            if translation and (translation.block_ids or translation.problem):
                theirs |= project.files.found_in(translation, linked_anchors)
                anchors = anchors & project.files.found_in(translation, linked_anchors)
            wanted |= anchors
    return Links(wanted, theirs)


def with_names_kept(
    project: Project,
    record: FileRecord,
    source: Document,
    data: bytes,
    locale: str,
    block_ids: Sequence[str | None] | None,
    *,
    written: Document | None = None,
    is_own: bool = False,
) -> bytes:
    """Adds only what lies between the texts, so no stamp changes and nothing is sent."""
    if not isinstance(source, ProseDocument) or block_ids is None:
        return data
    page = written or keyless.read_as_translation(source, record.format, data, locale)
    assert isinstance(page, ProseDocument)
    stored = counterparts(project.blocks.of_file(record.id), source)
    place_of: dict[str | None, int] = {
        (old.block if old else block).id: place
        for place, (block, old) in enumerate(zip(source.blocks, stored, strict=True))
    }
    places = [place_of.get(block_id) for block_id in block_ids]
    edits = [] if is_own else list(value_edits(source, page, places))
    if isinstance(source, MarkdownDocument) and isinstance(page, MarkdownDocument):
        edits += pin_edits(source, page, places, _links(project, locale, is_own), is_own=is_own)
    return page.encoded(Edited(page.text, edits).whole()) if edits else data
