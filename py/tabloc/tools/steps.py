"""A flow as it is stored: a list of named steps with options."""

from collections import Counter
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from tabloc.errors import TablocError


class Step(NamedTuple):
    name: str
    options: Mapping[str, Any] = MappingProxyType({})

    def to_json(self) -> str | dict[str, Any]:
        return {"step": self.name, **self.options} if self.options else self.name


Flow = tuple[Step, ...]

BUILT_IN: dict[str, dict[str, type]] = {
    "recycle": {},
    "term-lookup": {},
    "translate": {"keep_machine": bool},
    "checks": {"skip": list},
    "commit-targets": {},
}
"""In the default order, each with the types of its options."""

DEFAULT_FLOW: Flow = tuple(map(Step, BUILT_IN))


def flow_from_json(listed: Iterable[object]) -> Flow:
    """A step is its name, or a table with its name under "step". Plug-ins need not be installed."""
    flow = tuple(map(_step, listed))
    names = [step.name for step in flow]
    if not flow:
        raise TablocError("A run needs at least one step.")
    for name, count in Counter(names).items():
        if count > 1 and name in BUILT_IN:
            raise TablocError(f'The step "{name}" may be listed only once.')
    if "commit-targets" in names[:-1]:
        raise TablocError('The step "commit-targets" must be the last.')
    if {"recycle", "translate"} <= set(names) and names.index("recycle") > names.index("translate"):
        raise TablocError('The step "recycle" must come before "translate".')
    return flow


def _step(written: object) -> Step:
    options = dict(written) if isinstance(written, Mapping) else {"step": written}
    name = options.pop("step", None)
    if not isinstance(name, str) or not name.strip():
        raise TablocError('A step must be a name, or a table such as { step = "translate" }.')
    for option, value in options.items():
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str | int | float) for item in items):
            raise TablocError(f'"{option}" must be text, a number, true, false or a list of those.')
        if name in BUILT_IN and option not in BUILT_IN[name]:
            raise TablocError(f'The step "{name}" has no option "{option}".')
        if name in BUILT_IN and not isinstance(value, kind := BUILT_IN[name][option]):
            raise TablocError(
                f'"{option}" must be {"a list" if kind is list else "true or false"}.'
            )
    return Step(name, options) if options else Step(name)


def options_of(flow: Flow, name: str) -> Mapping[str, Any] | None:
    """None if the flow lacks the step."""
    return next((step.options for step in flow if step.name == name), None)
