"""What a provider is told about a block, and the fingerprints of that.

There are two fingerprints because there are two questions. `config` asks whether the request would
be the same, and decides if a machine's target is up to date. `context` asks whether the guidance
changed, whoever translates, and decides if a person's target needs another look.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from tabloc.inline.prose import is_prose
from tabloc.inline.segments import Layout, layout
from tabloc.inline.wire import Masked, mask
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint, plain_text
from tabloc.providers.base import Item, Provider

# A text this short is often unclear without its key: is "Open" a verb?
_SHORT_WORDS = 3
_SHORT_CHARACTERS = 30


def context_fingerprint(block: Block, instructions: str) -> str:
    """Empty where nothing governs the text."""
    if not (block.note or instructions):
        return ""
    return fingerprint(json.dumps([instructions, block.note]))


def same_recipe(config: str, other: str) -> bool:
    """True also if only the prompt's version or the key differs, which is no reason to pay."""
    return config.partition("-")[0] == other.partition("-")[0]


class Brief(NamedTuple):
    """A block as the items to send for one locale."""

    layout: Layout
    masks: list[Masked | None]
    """For each segment; None for one that holds no prose and is kept as it is."""
    items: list[Item]

    def assemble(self, answers: Sequence[str]) -> Runs:
        remaining = iter(answers)
        return self.layout.assemble(
            [
                masked.restore(next(remaining)) if masked else segment.runs
                for segment, masked in zip(self.layout.segments, self.masks, strict=True)
            ]
        )


class Briefing:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        recipe = provider.recipe()
        self._prompt = recipe.pop("prompt", "")
        self._settings = json.dumps([provider.id, recipe], sort_keys=True)
        self._plain_config = self._config("", "")

    def context(self, block: Block, locale: str) -> str:
        return context_fingerprint(block, self.provider.settings.instructions)

    def config(self, block: Block, locale: str) -> str:
        if not self.provider.reads_context:
            return self._plain_config
        told = f"{block.max_length}:{block.note}" if block.note or block.max_length else ""
        key = _key(block)
        return self._config(told, key) if told or key else self._plain_config

    def _config(self, told: str, key: str) -> str:
        incidental = fingerprint(f"{self._prompt}:{key}")[:8]
        return f"{fingerprint(self._settings + told)}-{incidental}"

    def brief(self, block: Block, locale: str) -> Brief:
        forms = layout(block.source, locale)
        masks = [mask(segment) if is_prose(segment.runs) else None for segment in forms.segments]
        key = _key(block)
        items = [
            Item(
                masked.text,
                key,
                block.note,
                block.max_length,
                segment.plural,
                optional=masked.optional,
                ordered=masked.ordered,
            )
            for segment, masked in zip(forms.segments, masks, strict=True)
            if masked
        ]
        return Brief(forms, masks, items)


def _key(block: Block) -> str:
    if not block.name:
        return ""
    text = plain_text(block.source)
    is_short = len(text) <= _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS
    return block.name if is_short else ""
