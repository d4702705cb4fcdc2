"""A flow as it is typed: one step a line, with any options as `name=value` after it."""

import json
import tomllib

from tabloc.errors import TablocError
from tabloc.tools.steps import DEFAULT_FLOW, Flow, flow_from_json


def flow_text(flow: Flow) -> str:
    lines = []
    for name, options in flow:
        pairs = (f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in options.items())
        lines.append(f"{name} {', '.join(pairs)}".strip())
    return "\n".join(lines)


def typed_flow(text: str) -> Flow:
    steps = []
    for number, line in enumerate(text.splitlines(), 1):
        name, _, options = line.strip().partition(" ")
        if name:
            try:
                steps.append({**tomllib.loads(f"options = {{{options}}}")["options"], "step": name})
            except (ValueError, RecursionError):
                hint = 'write options as in: limit=20, style="plain"'
                raise TablocError(f"Steps, line {number}: {hint}") from None
    return flow_from_json(steps) if steps else DEFAULT_FLOW
