"""Chooses the hints for each text of one plan or run."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from tabloc.hints.examples import ExamplePool, ExampleRules, forms_of, searched_text
from tabloc.hints.places import FileOutline, code_meanings, is_running_text
from tabloc.hints.usages import FindUsages, Usages
from tabloc.inline.validate import problems
from tabloc.inline.wire import Masked
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.lookup import Memory
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, plain_text
from tabloc.model.targets import Maker, Status
from tabloc.pace import breathe
from tabloc.providers.base import Hints, Item
from tabloc.providers.words import features_of
from tabloc.store.blocks import Blocks
from tabloc.store.files import FileRecord, Files
from tabloc.store.sqlite import SqliteStore
from tabloc.terms.glossary import Glossary

_EXAMPLES = 4
_FEATURES_AN_EXTRA_EXAMPLE = 6
_MOST_EXAMPLES = 8
_LEAST_SIMILAR = 70
_AROUND_SENTENCE = 600


@dataclass(frozen=True, slots=True)
class HintSources:
    """All that hints may draw on."""

    own: ProjectMemory
    store: SqliteStore
    glossary: Glossary
    lenders: Sequence[ProjectMemory] = ()
    paths: Collection[str] | None = None
    find_usages: FindUsages | None = None
    hidden: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By locale, the sources whose translations are not to be shown."""


class Hinter:
    """`is_current` says whether a machine's text has the recipe that it would be given now."""

    def __init__(
        self, sources: HintSources, is_current: Callable[[Block, str, str], bool] | None
    ) -> None:
        """Without `is_current` the provider reads no examples, and gets only the text around."""
        self._sources = sources
        self._is_current = is_current
        self._database = sources.own.database
        self._blocks = Blocks(self._database)
        self._files = Files(self._database)
        self._pools: dict[tuple[str, str], list[ExamplePool]] = {}
        self._outlines: dict[int, FileOutline] = {}
        self._usages: Usages | None = None

    async def hinted(
        self, block: Block, locale: str, items: Sequence[Item], masks: Sequence[Masked]
    ) -> list[Item]:
        """A block's items with their hints."""
        await breathe()
        source, row = self._files.at(block.path), self._blocks.rows([block.key]).get(block.key, 0)
        if source is None or not items:
            return list(items)
        shared = self._surroundings(block, source, row)
        if self._is_current is None:
            return [item._replace(hints=shared) for item in items]
        terms = self._sources.glossary.terms_in(block.source, locale)
        shared = shared._replace(
            file=block.path,
            kind=block.kind,
            term_notes=tuple((t.source, t.note) for t in terms if t.note),
            used_in=await self._used_in(block),
        )
        pools = await self._pools_for(source.locale, locale)
        features = features_of(searched_text(block.source)) if any(pools) else []
        chosen = self._examples(pools, features, source, row) if any(pools) else []
        earlier = self._earlier(block, locale, row)
        return [
            item._replace(
                hints=shared._replace(
                    key="" if item.key else block.name,
                    codes=code_meanings(masked),
                    earlier=(old[0], old[1]) if old else None,
                    examples=tuple(pool.example(found, item.plural) for pool, found in chosen),
                )
            )
            for item, masked in zip(items, masks, strict=True)
            for old in [earlier.get(item.plural) or earlier.get("")]
        ]

    async def in_paragraph(
        self,
        block: Block,
        locale: str,
        item: Item,
        sentence: Runs,
        earlier: tuple[Runs, Runs] | None,
    ) -> Item:
        """A sentence that is sent alone, with the hints of its paragraph made its own."""
        whole, own = plain_text(block.source), plain_text(sentence)
        start = max(whole.find(own), 0)
        around = whole[max(start - _AROUND_SENTENCE, 0) : start + len(own) + _AROUND_SENTENCE]
        hints = item.hints._replace(paragraph=around.strip(), earlier=None)
        if self._is_current and earlier:
            hints = hints._replace(earlier=_as_sent(*earlier, block, locale))
        elif self._is_current:
            hints = hints._replace(similar=await self._similar(block, locale, sentence))
        return item._replace(hints=hints)

    async def _similar(self, block: Block, locale: str, sentence: Runs) -> tuple[str, str] | None:
        """Only from the texts that may be shown as examples."""
        if not (source := self._files.at(block.path)):
            return None
        pools = await self._pools_for(source.locale, locale)
        for collection, pool in zip(
            (self._sources.own, *self._sources.lenders), pools, strict=False
        ):
            memory = Memory([collection])
            for match in await memory.matches(
                sentence, source.locale, locale, floor=_LEAST_SIMILAR
            ):
                if pool.may_show(match.entry):
                    return _as_sent(match.entry.source, match.entry.target, block, locale)
        return None

    def _outline(self, source: FileRecord) -> FileOutline:
        if source.id not in self._outlines:
            self._outlines[source.id] = FileOutline(self._database, source.id)
        return self._outlines[source.id]

    def _surroundings(self, block: Block, source: FileRecord, row: int) -> Hints:
        # A service that reads no keys or examples has only its neighbours to tell what "Open" is.
        if self._is_current and not is_running_text(block):
            return Hints()
        outline = self._outline(source)
        return Hints(
            heading=outline.heading(row), before=outline.before(row), after=outline.after(row)
        )

    async def _used_in(self, block: Block) -> tuple[str, ...]:
        if not (find := self._sources.find_usages):
            return ()
        if self._usages is None:
            sources = self._files.sources()
            stored = (one for source in sources for one in self._blocks.of_file(source.id))
            self._usages = await find({_name_in_code(one.block) for one in stored if not one.skip})
        return tuple(self._usages.get(_name_in_code(block), ()))

    async def _pools_for(self, source_locale: str, locale: str) -> list[ExamplePool]:
        """The project's own people first, then those of linked projects, then its machines."""
        if (source_locale, locale) not in self._pools:
            sources, is_current = self._sources, self._is_current
            assert is_current
            hidden = sources.hidden.get(locale, ())
            rules = ExampleRules(source_locale, locale, sources.glossary, sources.paths, hidden)
            machines = rules._replace(is_current=lambda b, config: is_current(b, locale, config))
            pools = [ExamplePool(memory, rules) for memory in (sources.own, *sources.lenders)]
            pools.append(ExamplePool(sources.own, machines))
            self._pools[source_locale, locale] = [await pool.load() for pool in pools]
        return self._pools[source_locale, locale]

    def _examples(
        self, pools: Sequence[ExamplePool], features: Sequence[str], source: FileRecord, row: int
    ) -> list[tuple[ExamplePool, int]]:
        own, *_, machines = pools
        most = min(_EXAMPLES + len(features) // _FEATURES_AN_EXTRA_EXAMPLE, _MOST_EXAMPLES)
        found = [list(islice(pool.covering(features, row), most)) for pool in pools[:-1]]
        chosen = [
            (pool, some[rank])
            for rank in range(most)
            for pool, some in zip(pools, found, strict=False)
            if rank < len(some)
        ][:most] or [(machines, one) for one in islice(machines.covering(features, row), most)]
        near = own or machines
        neighbours = [(near, other) for other in self._neighbours(near, source, row)]
        return list(dict.fromkeys((*chosen[:2], *neighbours, *chosen[2:])))

    def _neighbours(self, pool: ExamplePool, source: FileRecord, row: int) -> Iterator[int]:
        for step in (-1, 1):
            yield from islice((r for r in self._outline(source).nearby(row, step) if r in pool), 1)

    def _earlier(self, block: Block, locale: str, row: int) -> dict[str, list[str]]:
        if not self._blocks.past_hashes(row):
            return {}
        target = self._sources.store.targets_at(locale, [row]).get(row)
        if not target or target.source == block.hash or target.origin.maker is Maker.PSEUDO:
            return {}
        old = self._blocks.past_source(row, target.source)
        if not old or target.status in (Status.DRAFT, Status.COPIED):
            return {}
        is_broken = problems(old, target.runs, locale, block.syntax)
        return {} if is_broken else forms_of(old, target.runs, locale, block.syntax)


def _as_sent(source: Runs, target: Runs, block: Block, locale: str) -> tuple[str, str] | None:
    if problems(source, target, locale, block.syntax):
        return None
    texts = forms_of(source, target, locale, block.syntax).get("")
    return (texts[0], texts[1]) if texts else None


def _name_in_code(block: Block) -> str:
    """With gettext and its like, the text is the key."""
    return block.name or ("" if block.kind else searched_text(block.source))
