"""What a page's words also name, and must go on naming: anchors, options' values and files."""

from collections.abc import Sequence

from tabloc.formats.base import Document
from tabloc.formats.markdown.document import MarkdownDocument
from tabloc.formats.markdown.pins import Links, anchors_on, linked_anchors, page_name, pin_edits
from tabloc.formats.prose.addresses import Moves
from tabloc.formats.prose.document import Edited, ProseDocument, ProseEdit
from tabloc.formats.prose.options import value_edits
from tabloc.project.importing.sources import counterparts
from tabloc.project.project import Project
from tabloc.store.files import FileRecord
from tabloc.tracking import keyless

_LINKING = ("markdown", "mdx", "html")


def _links(project: Project, path: str, locale: str, is_own: bool) -> Links:
    """A person's page is not touched for a link that its translator has changed."""
    wanted: set[tuple[str, str]] = set()
    theirs: set[tuple[str, str]] = set()
    sources = [source for source in project.files.sources() if source.format in _LINKING]
    for source in sources:
        if anchors := project.files.found_in(source, linked_anchors):
            translation = project.files.translation(source, locale) if is_own else None
            if translation and (translation.block_ids or translation.problem):
                theirs |= project.files.found_in(translation, linked_anchors)
                anchors = anchors & project.files.found_in(translation, linked_anchors)
            wanted |= anchors
    pages = {page_name(source.path) for source in sources if wanted or theirs}
    return Links(anchors_on(path, wanted, pages), anchors_on(path, theirs, pages))


def _address_edits(page: ProseDocument, moves: Moves, theirs: bytes) -> list[ProseEdit]:
    """A person's lines stay as they are."""
    kept = {line.strip() for line in theirs.decode("utf-8-sig", "replace").split("\n")}
    edits, reached, is_kept = [], 0, False
    for path, kind, start, end in page.addresses:
        if start >= reached:
            reached = page.text.find("\n", end) + 1 or len(page.text)
            is_kept = page.text[page.text.rfind("\n", 0, start) + 1 : reached].strip() in kept
        if (kind, path) in moves and not is_kept:
            edits.append(ProseEdit(start, end, [moves[kind, path]]))
    return edits


def with_names_kept(
    project: Project,
    record: FileRecord,
    source: Document,
    data: bytes,
    locale: str,
    block_ids: Sequence[str | None] | None,
    *,
    written: Document | None = None,
    moves: Moves,
    theirs: bytes | None = None,
) -> bytes:
    """Changes no words, so nothing is sent. `theirs` is a person's page as it was before."""
    is_own = theirs is not None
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
        edits += pin_edits(
            source, page, places, _links(project, record.path, locale, is_own), is_own=is_own
        )
    if moves:
        edits += _address_edits(page, moves, theirs or b"")
    return page.encoded(Edited(page.text, edits).whole()) if edits else data
