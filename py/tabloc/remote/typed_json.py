"""Named tuples and dataclasses as JSON, checked against their annotations on the way in."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from tabloc.errors import TablocError

_Shape = TypeVar("_Shape")
_LARGEST_INTEGER = 2**53
_hints = cache(get_type_hints)


class JsonShapeError(TablocError):
    """Its message never quotes a value, which might be a key."""


def to_json(value: Any) -> Any:
    """JSON values. A named tuple becomes an object, less the fields that have their default."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        defaults = cast(Any, value)._field_defaults
        return {
            name: to_json(field)
            for name, field in zip(value._fields, value, strict=True)
            if name not in defaults or field != defaults[name]
        }
    if isinstance(value, tuple | list):
        return [to_json(element) for element in value]
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


def encode(value: object) -> bytes:
    return json.dumps(to_json(value), separators=(",", ":")).encode()


def decode(shape: type[_Shape], data: bytes | str) -> _Shape:
    try:
        return from_json(shape, json.loads(data))
    except (ValueError, RecursionError):
        raise JsonShapeError(f"{shape.__name__} is not valid JSON.") from None


def from_json(shape: type[_Shape], value: object) -> _Shape:
    try:
        return cast(_Shape, _from_json(shape, value))
    except (TypeError, ValueError, KeyError, OverflowError):
        raise JsonShapeError(
            f"{shape.__name__} does not have the form that this release of Tabloc knows."
        ) from None


def _from_json(shape: Any, value: Any) -> Any:
    if shape is type(value) and shape in (str, bool, int, float):
        return _storable(value)
    origin, arguments = get_origin(shape), get_args(shape)
    if shape is float and type(value) is int:
        return float(value)
    if origin in (UnionType, Union):
        (other,) = (option for option in arguments if option is not NoneType)
        return None if value is None else _from_json(other, value)
    if origin is Literal and value in arguments:
        return value
    if origin is tuple and isinstance(value, list):
        shapes = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return tuple(_from_json(*pair) for pair in zip(shapes, value, strict=True))
    if origin in (dict, Mapping) and isinstance(value, dict):
        return {_storable(name): _from_json(arguments[1], field) for name, field in value.items()}
    if origin is None and issubclass(shape, Enum):
        return shape(value)
    if (hasattr(shape, "_fields") or is_dataclass(shape)) and isinstance(value, dict):
        hints = _hints(shape)
        return shape(**{name: _from_json(hints[name], field) for name, field in value.items()})
    raise TypeError


def _storable(value: str | float) -> str | float:
    """JSON can hold lone surrogates, NaN and huge integers. SQLite cannot."""
    if isinstance(value, str):
        value.encode()
    elif not math.isfinite(value) or abs(value) > _LARGEST_INTEGER:
        raise ValueError
    return value
