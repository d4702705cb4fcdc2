"""Flags a person's target when the guidance that it was written under has changed."""

from collections.abc import Sequence

from tabloc.model.blocks import Block, SetTarget
from tabloc.model.targets import Review
from tabloc.project.project import Project
from tabloc.tools.briefing import context_fingerprint


def context_of(project: Project, block: Block, locale: str) -> str:
    return context_fingerprint(block, project.settings.instructions)


def flag_changed_guidance(project: Project, blocks: Sequence[Block]) -> None:
    """The flag goes again if the guidance is changed back."""
    session = project.store.begin()
    by_key = {block.key: block for block in blocks}
    for locale in project.settings.locales:
        for key, target in session.get_targets(locale, list(by_key)).items():
            if target.by_person and target.review in (None, Review.CONTEXT):
                changed = target.origin.context != context_of(project, by_key[key], locale)
                flagged = target._replace(review=Review.CONTEXT if changed else None)
                if flagged != target:
                    session.write(by_key[key].fresh_copy(), "review", SetTarget(locale, flagged))
    session.apply()
