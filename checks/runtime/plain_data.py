"""Records to and from the values that JSON can hold."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints


def encode(value: Any, special: Mapping[type, Callable[[Any], Any]] = {}) -> Any:
    if type(value) in special:
        return special[type(value)](value)
    if dataclasses.is_dataclass(value):
        return {field.name: encode(getattr(value, field.name), special) for field in dataclasses.fields(value)}
    return [encode(item, special) for item in value] if isinstance(value, tuple | list) else value


def decode(kind: Any, data: Any) -> Any:
    """The inverse of `encode`, for records built of other records, tuples, optional fields and scalars."""
    if data is None:
        return None
    if isinstance(kind, UnionType):
        return decode(next(option for option in get_args(kind) if option is not NoneType), data)
    if get_origin(kind) is tuple:
        return tuple(decode(get_args(kind)[0], item) for item in data)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        return kind(**{name: decode(field, data[name]) for name, field in hints(kind).items()})
    return data


hints = cache(get_type_hints)
