"""Which values an app gives a text beyond those that its source shows, going by the project."""

from functools import cache

from tabloc.inline.evidence import IsSupplied, shown_counts
from tabloc.inline.identity import all_identified
from tabloc.model.blocks import Block
from tabloc.model.locales import language
from tabloc.project.tables import Tables


def supplied_counts(project: Tables) -> IsSupplied:
    """It takes two witnesses: a plural among the file's sources, and another language's translator.

    One alone proves little, as names differ from text to text, and old translations share old ones.
    """

    @cache
    def counts(path: str) -> set[str]:
        files = (source for source in project.files.sources() if source.path == path)
        blocks = (stored.block for file in files for stored in project.blocks.of_file(file.id))
        return {count for block in blocks for count in shown_counts(block.source)}

    def is_supplied(block: Block, locale: str, identity: str) -> bool:
        if identity not in counts(block.path):
            return False
        rows = list(project.blocks.rows([block.key]).values())
        return any(
            target.by_person and identity in all_identified(target.runs)
            for other in project.settings.locales
            if language(other) != language(locale)
            for target in project.store.targets_at(other, rows).values()
        )

    return is_supplied
