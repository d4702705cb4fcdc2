"""What a project shows of a text: the values that the app gives it, and other languages' words."""

from collections import defaultdict
from functools import cache

from tabloc.inline.evidence import Supplied, shown_counts
from tabloc.inline.identity import ARGUMENT, all_identified
from tabloc.inline.prose import has_text
from tabloc.model.blocks import Block
from tabloc.model.locales import language
from tabloc.model.runs import Runs
from tabloc.project.tables import Tables

_WITNESSES = 3
"""How many other languages must use an argument that is no count."""


def supplied_values(project: Tables) -> Supplied:
    """It takes witnesses of two kinds: the file's sources, and other languages' translators.

    One alone proves little, as names differ from text to text, and old translations share old ones.
    """

    @cache
    def sources(path: str) -> list[Block]:
        files = (source for source in project.files.sources() if source.path == path)
        return [stored.block for file in files for stored in project.blocks.of_file(file.id)]

    @cache
    def counts(path: str) -> set[str]:
        return {count for block in sources(path) for count in shown_counts(block.source)}

    @cache
    def by_group(path: str) -> dict[str, set[str]]:
        """Keys that are in no group have no neighbours to speak for them."""
        used: dict[str, set[str]] = defaultdict(set)
        for block in filter(_group, sources(path)):
            used[_group(block)].update(all_identified(block.source))
        return used

    @cache
    def links(path: str) -> set[str]:
        """Only where the sources link to each other does the library know such links."""
        keys = {ARGUMENT + block.name for block in filter(_group, sources(path))}
        is_used = any(keys.intersection(all_identified(block.source)) for block in sources(path))
        return keys if is_used else set()

    def is_link(block: Block, identity: str) -> bool:
        return "." in identity and identity in links(block.path)

    def by_others(block: Block, locale: str) -> list[tuple[str, Runs]]:
        project.witnessed[block.path, locale].add(block.key)
        rows = list(project.blocks.rows([block.key]).values())
        return [
            (language(other), target.runs)
            for other in project.settings.locales
            if language(other) != language(locale)
            for target in project.store.targets_at(other, rows).values()
            if target.by_person
        ]

    def in_other_languages(block: Block, locale: str) -> list[tuple[str, Runs]]:
        return [(other, runs) for other, runs in by_others(block, locale) if has_text(runs)]

    def witnesses(block: Block, locale: str, identity: str) -> int:
        own = all_identified(block.source).keys()
        # One who lacks what the source has now was translating an older source.
        return len(
            {
                other
                for other, runs in by_others(block, locale)
                if identity in (shown := all_identified(runs))
                and (identity in counts(block.path) or shown.keys() >= own)
            }
        )

    def is_count(block: Block, locale: str, identity: str) -> bool:
        return identity in counts(block.path) and witnesses(block, locale, identity) > 0

    def is_argument(block: Block, locale: str, identity: str) -> bool:
        is_near = identity in by_group(block.path).get(_group(block), ())
        return is_near and witnesses(block, locale, identity) >= _WITNESSES

    return Supplied(is_count, is_argument, in_other_languages, is_link)


def _group(block: Block) -> str:
    return block.name.rpartition(".")[0]
