"""Overlays, the data stored beside a block: their kinds, schemas and encoding.

| Kind | Payload |
|---|---|
| `targets/<locale>` | `runs`, `text`, `status`, `provider`, `config`, `source`, `origin` |
| `annotations/<name>` | checked if the name has a schema here, else returned as written |
| any other | opaque: JSON values, or bytes |
"""

import json
from collections.abc import Mapping
from typing import Any, TypeAlias

from tabloc.errors import TablocError
from tabloc.model.locales import canonical
from tabloc.model.runs import joined, runs_from_json, runs_to_json, spelled
from tabloc.model.targets import Maker, Origin, Review, Status, Target

Payload: TypeAlias = Any

TARGETS = "targets/"

FAILURES = "failures/"
"""With a locale after it: `{"source", "cause"}` for a text that the last run failed on."""

FINDINGS = "annotations/quality.findings"

# A type stands for itself, a list for a list of its one item, a dict for an object with those keys.
ANNOTATION_SCHEMAS: dict[str, object] = {
    "annotations/note": {"text": str},
    FINDINGS: {"findings": [{"check": str, "locale": str, "severity": str, "message": str}]},
}


class InvalidOverlayError(TablocError):
    """A payload is not of the shape that its kind requires."""


def target_locale(kind: str) -> str | None:
    return canonical(kind[len(TARGETS) :]) if kind.startswith(TARGETS) else None


def encode_payload(kind: str, payload: Payload) -> str | bytes:
    if kind in ANNOTATION_SCHEMAS:
        _check(payload, ANNOTATION_SCHEMAS[kind], kind)
    if isinstance(payload, bytes):
        return payload
    try:
        return json.dumps(payload, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise InvalidOverlayError(f"{kind} must be bytes or JSON values: {error}") from None


def decode_payload(stored: str | bytes) -> Payload:
    return stored if isinstance(stored, bytes) else json.loads(stored)


def _check(value: object, schema: object, place: str) -> None:
    expected = schema if isinstance(schema, type) else type(schema)
    if not isinstance(value, expected):
        raise InvalidOverlayError(f"{place} must be a {expected.__name__}")
    if isinstance(schema, dict) and isinstance(value, dict):
        for name, inner in schema.items():
            _check(value.get(name), inner, f"{place}.{name}")
    elif isinstance(schema, list) and isinstance(value, list):
        for index, item in enumerate(value):
            _check(item, schema[0], f"{place}[{index}]")


def target_payload(target: Target) -> dict[str, Any]:
    payload: dict[str, Any] = {
        "runs": runs_to_json(target.runs),
        "text": spelled(target.runs),
        "status": target.status.value,
        "provider": target.provider,
        "config": target.config,
        "source": target.source,
        "origin": {**target.origin._asdict(), "maker": target.origin.maker.value},
    }
    if target.review:
        payload["review"] = target.review.value
    if target.alternative:
        payload["alternative"] = runs_to_json(target.alternative)
    return payload


def payload_target(payload: Mapping[str, Any]) -> Target:
    """Only `runs` or `text` is required. Without `origin`, the target is a machine's."""
    try:
        origin = payload.get("origin", {})
        return Target(
            joined(runs_from_json(payload["runs"] if "runs" in payload else [payload["text"]])),
            Origin(
                Maker(origin.get("maker", Maker.MACHINE)),
                origin.get("name", ""),
                origin.get("context", ""),
            ),
            payload.get("source", ""),
            Status(payload.get("status", Status.TRANSLATED)),
            payload.get("provider", ""),
            payload.get("config", ""),
            Review(payload["review"]) if payload.get("review") else None,
            runs_from_json(payload.get("alternative", [])),
        )
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InvalidOverlayError(f"not a valid target: {error!r}") from None
