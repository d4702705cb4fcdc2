"""The money that reusing saved results has spared a project."""

from typing import NamedTuple

from tabloc.project.project import Project
from tabloc.translator.budget import CostMeter

_SETTING = "savings"


class Savings(NamedTuple):
    texts: int = 0
    cost: float = 0.0
    """What they would have cost, in US dollars."""
    unpriced: int = 0
    """The texts that `cost` leaves out, because their price was unknown."""


def savings_of(project: Project) -> Savings:
    return Savings(*project.database.setting(_SETTING) or ())


def add_savings(project: Project, meter: CostMeter | None, reused: int) -> None:
    if meter and (reused := max(reused - meter.first_uses, 0)):
        texts, cost, unpriced = savings_of(project)
        unpriced += reused if meter.price is None else 0
        project.database.set_setting(_SETTING, (texts + reused, cost + meter.saved, unpriced))
