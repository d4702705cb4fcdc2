"""The guidance that governs a text, and flagging a person's target when that has changed."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Sequence

from tabloc.errors import FormatError
from tabloc.model.blocks import Block, SetTarget
from tabloc.model.targets import Review
from tabloc.project.glossaries import own_glossary, with_lent_terms
from tabloc.project.tables import Tables
from tabloc.terms.glossary import Glossary
from tabloc.terms.told import context_fingerprint

MOST_GUIDE_CHARACTERS = 20_000
"""A style guide is paid for with every call."""


def read_guide(data: bytes, path: str) -> str:
    """Line ends are made alike, so that another system's checkout outdates nothing."""
    try:
        text = data.decode("utf-16" if data[:2] in (BOM_UTF16_LE, BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise FormatError("a style guide must be saved as UTF-8", path=path) from None
    text = "\n".join(text.splitlines()).strip()
    if len(text) > MOST_GUIDE_CHARACTERS:
        cause = (
            f"a style guide goes with every call, so it may have {MOST_GUIDE_CHARACTERS:,}"
            f" characters at most, and this one has {len(text):,}"
        )
        raise FormatError(cause, path=path)
    return text


def glossary_of(project: Tables) -> Glossary:
    """The same object until the terms change or the project is reloaded."""
    return with_lent_terms(project) if project.lent_terms else own_glossary(project.database)


def context_of(project: Tables, block: Block, locale: str) -> str:
    terms = glossary_of(project).terms_in(block.source, locale)
    return context_fingerprint(block, project.settings.instructions_for(locale), terms)


def flag_changed_guidance(
    project: Tables, blocks: Sequence[Block], locales: Sequence[str] | None = None
) -> None:
    """The flag goes again if the guidance is changed back."""
    session = project.store.begin()
    by_key = {block.key: block for block in blocks}
    for locale in project.settings.locales if locales is None else locales:
        for key, target in session.get_targets(locale, list(by_key)).items():
            if target.by_person and target.review in (None, Review.CONTEXT):
                changed = target.origin.context != context_of(project, by_key[key], locale)
                flagged = target._replace(review=Review.CONTEXT if changed else None)
                if flagged != target:
                    session.write(by_key[key].fresh_copy(), "review", SetTarget(locale, flagged))
    session.apply()
