"""What a provider is told about a block, and the fingerprints of that.

There are two fingerprints because there are two questions. `config` asks whether the request would
be the same, and decides if a machine's target is up to date. `context` asks whether the guidance
changed, whoever translates, and decides if a person's target needs another look.
"""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tabloc.hints.choosing import Hinter
from tabloc.inline.embedded import Embedded, embedded
from tabloc.inline.forms import block_hint
from tabloc.inline.numbering import may_number
from tabloc.inline.positions import sole_plural
from tabloc.inline.prose import is_prose
from tabloc.inline.segments import Layout, Segment, layout
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.wire import Masked, mask
from tabloc.model.blocks import Block, FileSyntax
from tabloc.model.runs import Runs, fingerprint, plain_text, spelled
from tabloc.model.targets import Target
from tabloc.providers.base import Item, Provider
from tabloc.providers.counts import sample_for
from tabloc.providers.machine import MachineTranslator
from tabloc.terms.glossary import NO_TERMS, Glossary, Rule
from tabloc.terms.masking import KEPT, with_kept_as_codes, with_kept_as_text
from tabloc.terms.told import Told, context_fingerprint, told_rules

# A text this short is often unclear without its key: is "Open" a verb?
_SHORT_WORDS = 3
_SHORT_CHARACTERS = 30


def same_recipe(config: str, other: str) -> bool:
    """True also if only the prompt's version or the key differs, which is no reason to pay."""
    return config.partition("-")[0] == other.partition("-")[0]


class _Sent(NamedTuple):
    masked: Masked
    embedded: Embedded


class Brief(NamedTuple):
    """A block as the items to send for one locale."""

    layout: Layout
    sent: list[_Sent | None]
    """For each segment; None for one that holds no prose and is kept as it is."""
    items: list[Item]
    syntax: FileSyntax
    may_hold_terms: bool = False

    @property
    def masks(self) -> list[Masked]:
        """One for each item."""
        return [sent.masked for sent in self.sent if sent]

    def assemble(self, answers: Sequence[str]) -> Runs:
        remaining = iter(answers)
        texts = [
            sent.embedded.restored(sent.masked.restore(next(remaining))) if sent else segment.runs
            for segment, sent in zip(self.layout.segments, self.sent, strict=True)
        ]
        runs = self.layout.assemble(
            [with_kept_as_text(text) for text in texts] if self.may_hold_terms else texts
        )
        return syntax_named(self.syntax.name).tidied(runs)


class Briefing:
    def __init__(self, provider: Provider, glossary: Glossary = NO_TERMS) -> None:
        self.provider = provider
        self._glossary = glossary
        recipe = provider.recipe()
        self._prompt = recipe.pop("prompt", "")
        self._settings = json.dumps([provider.id, recipe], sort_keys=True)
        self._plain_config = self._config("", "")
        self._takes_samples = isinstance(provider, MachineTranslator)
        self.hinter: Hinter | None = None
        self.address: Callable[[str], str] = lambda _: ""

    async def hinted(self, block: Block, locale: str, brief: Brief) -> Brief:
        if self.hinter is None:
            return brief
        items = await self.hinter.hinted(block, locale, brief.items, brief.masks)
        # In subtitles people address each other, and rightly in both ways.
        if block.kind != "cue" and (address := self.address(locale)):
            items = [item._replace(hints=item.hints._replace(address=address)) for item in items]
        return brief._replace(items=items)

    def is_current(self, block: Block, locale: str, config: str) -> bool:
        """Whether a machine's text was made with the recipe that it would be given now."""
        return same_recipe(config, self.config(block, locale))

    def context(self, block: Block, locale: str) -> str:
        terms = self._glossary.terms_in(block.source, locale)
        return context_fingerprint(block, self.provider.settings.instructions, terms)

    def config(self, block: Block, locale: str) -> str:
        terms = self._glossary.terms_in(block.source, locale)
        told = key = ""
        if self.provider.reads_context:
            told = f"{block.recipe_limit}:{block.note}" if block.note or block.recipe_limit else ""
            key = _key(block)
        elif terms:
            terms = [term for term in terms if term.rule is Rule.KEEP]
        if terms:
            told += json.dumps(told_rules(terms))
        if block.syntax.plural_forms and sole_plural(block.source):
            told += " ".join(block.syntax.plural_forms.get(locale, ()))
        return self._config(told, key) if told or key else self._plain_config

    def _config(self, told: str, key: str) -> str:
        incidental = fingerprint(f"{self._prompt}:{key}")[:8]
        return f"{fingerprint(self._settings + told)}-{incidental}"

    def brief(
        self, block: Block, locale: str, partial: Target | None = None, *, like: Runs = ()
    ) -> Brief:
        """A `partial` target's forms are kept, and not asked for. `like` may add forms."""
        forms = layout(block.source, locale, partial.runs if partial else like, block.syntax)
        masks = [self._mask(block, segment, locale) for segment in forms.segments]
        for index, text in enumerate(forms.split(partial.runs) if partial else ()):
            if text:
                forms.segments[index], masks[index] = Segment(text), None
        key = _key(block)
        items = [
            Item(
                masked.text,
                key,
                block.note,
                block.max_length,
                segment.plural or block_hint(block, locale),
                self._told_terms(segment, masked, locale) if self._glossary else (),
                masked.optional,
                masked.ordered,
                _sample(segment, masked) if self._takes_samples else None,
            )
            for segment, sent in zip(forms.segments, masks, strict=True)
            if (masked := sent and sent.masked)
        ]
        return Brief(forms, masks, items, block.syntax, bool(self._glossary))

    def _mask(self, block: Block, segment: Segment, locale: str) -> _Sent | None:
        found = embedded(segment.runs, segment.optional)
        runs = found.runs
        if self._glossary:
            runs = with_kept_as_codes(runs, self._glossary, locale)
        if not is_prose(runs):
            return None
        segment = segment if runs is segment.runs else segment._replace(runs=runs)
        return _Sent(mask(segment, may_number=len(runs) > 1 and may_number(block)), found)

    def _told_terms(self, segment: Segment, masked: Masked, locale: str) -> tuple[Told, ...]:
        """A kept term inside another term is given by its id, as it is in the text."""
        ids = {own[0].data: f"<{n}/>" for n, own in masked.codes.items() if own[0].type == KEPT}

        def as_sent(text: str) -> str:
            runs = with_kept_as_codes((text,), self._glossary, locale) if ids else (text,)
            return "".join(ids.get(spelled((run,)), spelled((run,))) for run in runs)

        return tuple(
            (rule, as_sent(source), as_sent(target))
            for rule, source, target in told_rules(self._glossary.terms_in(segment.runs, locale))
            if rule != Rule.KEEP
        )


def _sample(segment: Segment, masked: Masked) -> tuple[int, str] | None:
    # "2" in place of the count of "#nd" would make the number part of a word.
    if not segment.count_code or segment.plural.startswith("ordinal"):
        return None
    ids = [number for number, codes in masked.codes.items() if codes == (segment.count_code,)]
    number = sample_for(segment.plural, masked.text)
    return (ids[0], number) if len(ids) == 1 and number else None


def _key(block: Block) -> str:
    if not block.name:
        return ""
    text = plain_text(block.source)
    is_short = len(text) <= _SHORT_CHARACTERS and len(text.split()) <= _SHORT_WORDS
    return block.name if is_short else ""
