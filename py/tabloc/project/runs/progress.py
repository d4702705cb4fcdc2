"""The one account of a run, which the banner and the command's summary both read.

Its calls and their cost are the journal's own totals, so the Journal cannot disagree.
"""

from dataclasses import dataclass, field

from tabloc.errors import TablocError
from tabloc.store.calls import JournalTotals, totals
from tabloc.store.database import Database
from tabloc.tools.scope import Tally
from tabloc.translator.dispatcher import Dispatcher, StoppedError

UNDER_WAY = "run under way"
"""A setting that only a crash, or a closed tab, leaves behind."""
WAS_CUT = "The last run was cut short. What it translated is saved, and the next carries on."


@dataclass(slots=True)
class Progress:
    total: int = 0
    """Texts times languages, whether or not they need work."""
    tally: Tally = field(default_factory=Tally)
    dispatcher: Dispatcher | None = None
    """That of the provider whose turn it is."""
    is_stopped: bool = False
    """By the user."""
    halted: TablocError | None = None
    """Why the run stopped sending before the end: a bad key, the budget, being offline."""
    halted_in: str = ""
    """A language of the provider that stopped."""
    remarks: list[str] = field(default_factory=list)
    """What plug-ins' steps have to say, and why further providers stopped."""
    _database: Database | None = None
    _before: JournalTotals = field(default_factory=JournalTotals)
    _sent: JournalTotals = field(default_factory=JournalTotals)

    @property
    def done(self) -> int:
        return self.tally.handled + self.tally.kept.total() + self.tally.unsent.total()

    @property
    def sent(self) -> JournalTotals:
        """The calls that have ended since the run began."""
        return totals(self._database).since(self._before) if self._database else self._sent

    def begin(self, database: Database) -> None:
        self._database, self._before = database, totals(database)

    def end(self) -> None:
        self._sent, self._database = self.sent, None

    def stop(self) -> bool:
        """Send no more. True if answers are on their way, which the run stays to fill in."""
        self.is_stopped = True
        if self.dispatcher:
            self.dispatcher.halt(StoppedError("The run was stopped."))
        return bool(self.dispatcher and self.dispatcher.working)
