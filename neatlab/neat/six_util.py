"""Scripts written for neat-python 0.92 import these helpers for dictionaries."""

from collections.abc import Iterator, Mapping
from typing import Any


def iterkeys(d: Mapping[Any, Any]) -> Iterator[Any]:
    return iter(d)


def itervalues(d: Mapping[Any, Any]) -> Iterator[Any]:
    return iter(d.values())


def iteritems(d: Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    return iter(d.items())
