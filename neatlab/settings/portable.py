"""This module writes values that TOML or JSON cannot hold as tables like {"$value" = "none"}."""

import math
from typing import Any

_KEY = "$value"
_VALUES = {"none": None, "inf": math.inf, "-inf": -math.inf, "nan": math.nan}


def encoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: encoded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encoded(item) for item in value]
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return {_KEY: str(value).lower()}
    return value


def decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [decoded(item) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) == [_KEY] and str(value[_KEY]) in _VALUES:
        return _VALUES[value[_KEY]]
    return {key: decoded(item) for key, item in value.items()}
