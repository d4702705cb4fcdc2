"""Write the list prices that Tabloc needs, so that `genai-prices` stays out of the tab."""

import json
from datetime import UTC, date, datetime, time
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from typing import Any

from genai_prices import types
from genai_prices.data import providers

OUTPUT = Path(__file__).resolve().parent.parent / "py" / "tabloc" / "providers" / "prices.json"
# The package does not say how old its prices are, and the day of the build would flatter them.
RELEASED = {"0.4.0": date(2026, 12, 16)}
OUR_NAMES = {
    "openai": "openai",
    "anthropic": "anthropic",
    "google": "gemini",
    "deepseek": "deepseek",
    "mistral": "mistral",
    "openrouter": "openrouter",
}


def rule(clause: Any) -> list[Any]:
    """How a model's name is matched, as [operator, operand]."""
    ((name, operand),) = vars(clause).items()
    if isinstance(operand, list):
        return [name.rstrip("_"), [rule(one) for one in operand]]
    return [name, operand if name == "regex" else operand.lower()]


def rates(price: types.ModelPrice) -> tuple[float, float] | None:
    """None for a model that is not billed by text tokens alone. No batch reaches a higher tier."""
    pair: list[Any] = [
        getattr(rate, "base", rate) for rate in (price.input_mtok, price.output_mtok)
    ]
    if price.requests_kcount or not all(isinstance(rate, Decimal) and rate >= 0 for rate in pair):
        return None
    return float(pair[0]), float(pair[1])


def periods(model: types.ModelInfo, released: date) -> list[tuple[str, float, float]]:
    """Today's price and each announced change, at the day's dearest hour so that budgets hold."""
    conditions = model.prices if isinstance(model.prices, list) else []
    starts = {
        condition.constraint.start_date
        for condition in conditions
        if isinstance(condition.constraint, types.StartDateConstraint)
    }
    found: list[tuple[str, float, float]] = []
    for day in [released, *sorted(start for start in starts if start > released)]:
        hours = (datetime.combine(day, time(hour), UTC) for hour in range(24))
        known = [pair for hour in hours if (pair := rates(model.get_prices(hour)))]
        if len(known) < 24:
            return []
        found.append((day.isoformat() if found else "", *max(known)))
    return found


def collect() -> dict[str, Any]:
    installed = version("genai-prices")
    if installed not in RELEASED:
        raise SystemExit(f"Add the release date of genai-prices {installed} to tooling/prices.py.")
    released = RELEASED[installed]
    return {
        "date": released.isoformat(),
        # The first rule that matches wins, so a model with no usable price keeps its place.
        "providers": {
            OUR_NAMES[provider.id]: [
                (rule(model.match), periods(model, released)) for model in provider.models
            ]
            for provider in providers
            if provider.id in OUR_NAMES
        },
    }


def main() -> None:
    OUTPUT.write_text(json.dumps(collect(), separators=(",", ":")), encoding="utf-8")


if __name__ == "__main__":
    main()
