"""Deciding whose a text in a translation file is.

The project keeps each file as it last read or wrote it. A text that is the same as in that copy
keeps the origin it had. Any other text is a person's.
"""

from collections.abc import Collection, Mapping, Sequence

from tabloc.formats.base import Found
from tabloc.model.blocks import Block, Change, RemoveTarget, SetTarget
from tabloc.model.runs import runs_hash
from tabloc.model.targets import FROM_FILE, Maker, Origin, Review, Status, Target, came_from_file
from tabloc.project.guidance import context_of
from tabloc.project.project import Project
from tabloc.tracking.texts import is_translation


def adopt(
    project: Project,
    blocks: Sequence[Block],
    locale: str,
    now: Mapping[str, Found],
    before: Mapping[str, Found],
    new_ids: Collection[str] = (),
) -> int:
    """Take in what a file holds `now`, and return how many texts that was.

    `new_ids` are blocks that the source lacked when the file was last seen.
    """
    differing = [
        block
        for block in blocks
        if _stamp(now.get(block.id)) != _stamp(before.get(block.id))
        or (block.id in new_ids and _is_waiting(project, block, locale, now.get(block.id)))
    ]
    session = project.store.begin()
    targets = session.get_targets(locale, [block.key for block in differing])
    adopted = 0
    for block in differing:
        origin = Origin(Maker.PERSON, FROM_FILE, context_of(project, block, locale))
        change = _change(
            block, locale, origin, targets.get(block.key), now.get(block.id), before.get(block.id)
        )
        if change:
            session.write(block.fresh_copy(), "import", change)
            adopted += isinstance(change, SetTarget)
    session.apply()
    return adopted


def _is_waiting(project: Project, block: Block, locale: str, found: Found | None) -> bool:
    """A key that comes back has a history, in which its file's text may have been replaced."""
    if found is None:
        return False
    history = project.store.history(project.blocks.rows([block.key])[block.key], locale)
    same = next((e.target for e in history if e.target and e.target.runs == found.runs), None)
    if same is None:
        return True
    current = history[0].target
    return same.by_person and not (current and current.by_person)


def _stamp(found: Found | None) -> object:
    return found and (found.runs, found.draft)


def _change(
    block: Block,
    locale: str,
    origin: Origin,
    target: Target | None,
    found: Found | None,
    last: Found | None,
) -> Change | None:
    if found is None or not is_translation(block, found):
        deleted_there = last and target and came_from_file(target)
        return RemoveTarget(locale, origin) if deleted_there else None

    if target and target.runs == found.runs and (last is None or last.draft == found.draft):
        return None
    if found.draft:
        status = Status.DRAFT
    elif found.runs == block.source and not (last and last.draft):
        status = Status.COPIED
    else:
        status = Status.TRANSLATED
    source = block.hash if found.source is None else runs_hash(found.source)
    adopted = Target(found.runs, origin, source, status)

    edited_here = target and target.by_person and not came_from_file(target)
    if target and edited_here and target.runs not in (found.runs, last and last.runs):
        adopted = adopted._replace(review=Review.CONFLICT, alternative=target.runs)
    return SetTarget(locale, adopted)
