"""The seeded sample of people's translations that an evaluation hides."""

from typing import NamedTuple

from tabloc.hints.examples import ExamplePool, ExampleRules, searched_text
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint
from tabloc.pace import breathe, pages
from tabloc.project.guidance import glossary_of
from tabloc.project.project import Project


class HumanText(NamedTuple):
    place: int
    """Its number in the order of the files."""
    block: Block
    target: Runs


class Sample(NamedTuple):
    source_locale: str
    locale: str
    hidden: list[HumanText]
    """In the order of their files."""
    others: list[HumanText]
    """What is left to learn from."""

    @property
    def sources(self) -> set[str]:
        """Another key with one of these would give the answer away, so it is hidden too."""
        return {searched_text(text.block.source) for text in self.hidden}


async def sample_of(
    project: Project, source_locale: str, locale: str, size: int, seed: int
) -> Sample:
    """Drawn by a hash of each source, so that it stays much the same as the project grows.

    It takes at most half of the texts, so that some are left for examples.
    """
    rules = ExampleRules(source_locale, locale, glossary_of(project), project.hint_paths)
    pool = await ExamplePool(project.collection, rules).load()
    texts: list[HumanText] = []
    for source in project.files.sources():
        for page in pages(project.blocks.translatable_rows(source.id), 200):
            rows = [row for row in page if row in pool]
            targets = project.store.targets_at(locale, rows)
            found = project.blocks.at_rows(rows)
            for row, _, block in found:
                texts.append(HumanText(len(texts), block, targets[row].runs))
            await breathe()
    by_source = {searched_text(text.block.source): text.place for text in reversed(texts)}
    ranked = sorted(by_source, key=lambda source: fingerprint(f"{seed}:{source}"))
    drawn = {source: by_source[source] for source in ranked[: min(size, (len(ranked) + 1) // 2)]}
    hidden = [text for text in texts if drawn.get(searched_text(text.block.source)) == text.place]
    others = [text for text in texts if searched_text(text.block.source) not in drawn]
    return Sample(source_locale, locale, hidden, others)
