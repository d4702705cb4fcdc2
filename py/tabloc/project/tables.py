"""What a project stores, for the code that `Project` itself calls."""

from collections import defaultdict
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.project.settings import ProjectSettings
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database
from tabloc.store.files import Files
from tabloc.store.journal import Journal
from tabloc.store.sqlite import SqliteStore
from tabloc.store.storage import Storage
from tabloc.terms.glossary import Glossary


class LentTerms(NamedTuple):
    lender: str
    """The other project's name."""
    glossary: Glossary
    may_leave: bool
    """Whether a hosted provider may be told them."""
    source_locale: str


class Tables:
    """For use inside `Project.reading` or `Project.writing`."""

    def __init__(self, storage: Storage) -> None:
        self.database = Database(storage)
        self.files = Files(self.database)
        self.blocks = Blocks(self.database)
        self.store = SqliteStore(self.database)
        self.journal = Journal(self.database)
        self.settings = ProjectSettings()
        """As of the last `reading` or `writing`."""
        self.lent_terms: tuple[LentTerms, ...] = ()
        """The linked glossaries, as they were when last looked at."""
        self.linked_keys: dict[str, bool] = {}
        """The keys that the checks have looked for among all sources, and whether each is there."""
        self.witnessed: dict[tuple[str, str], set[str]] = defaultdict(set)
        """By source and locale, the blocks whose other languages the checks have read."""

    def _load_settings(self) -> None:
        cache = self.database.cache
        if ProjectSettings not in cache:
            stored = self.database.setting("project") or {}
            cache[ProjectSettings] = ProjectSettings.from_json(stored)
        self.settings = cache[ProjectSettings]

    def save_settings(self, settings: ProjectSettings) -> None:
        self.database.set_setting("project", settings.to_json())
        self.settings = self.database.cache[ProjectSettings] = settings

    def source_locale_of(self, block: Block) -> str:
        source = self.files.at(block.path)
        return source.locale if source else self.settings.source_locale

    def past_source_of(self, block: Block, source_hash: str) -> Runs | None:
        row = self.blocks.rows([block.key]).get(block.key)
        return self.blocks.past_source(row, source_hash) if row else None
