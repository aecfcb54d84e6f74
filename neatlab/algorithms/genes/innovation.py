"""The same structural change gets the same innovation number, or the same node key."""

from typing import NamedTuple

import numpy as np

from neatlab.core.compiled import kernel, lean_kernel

CHANGES_PER_CHILD = 4  # a connection, and a split with its two connections
ENTRY = np.dtype([("change", "<i8"), ("number", "<i8")])
NO_ENTRIES = np.zeros(0, ENTRY)
COUNTERS = np.dtype([("entries", "<i8"), ("next_innovation", "<i8"), ("next_key", "<i8")])


class Innovations(NamedTuple):
    """A sorted table of structural changes and their numbers, with free rows at its end."""

    entries: np.ndarray
    counters: np.ndarray

    @classmethod
    def with_room(
        cls, room: int, next_innovation: int, next_key: int, known: np.ndarray = NO_ENTRIES
    ) -> "Innovations":
        entries = np.zeros(len(known) + room, ENTRY)
        entries[: len(known)] = known
        return cls(entries, np.array([(len(known), next_innovation, next_key)], COUNTERS))

    def contents(self) -> tuple[np.ndarray, int, int]:
        """Return the table's filled rows, the next innovation number and the next node key."""
        count, next_innovation, next_key = self.counters[0].tolist()
        return self.entries[:count].copy(), next_innovation, next_key


@kernel
def connection_number(innovations: Innovations, source: int, target: int, recurrent: bool) -> int:
    counters = innovations.counters[0]
    change = _change(source, target, recurrent)
    number = _remember(innovations, change, counters.next_innovation)
    counters.next_innovation += number == counters.next_innovation
    return number


@kernel
def split_key(innovations: Innovations, split: np.record) -> int:
    """Return the key of the new node that splits a connection."""
    counters = innovations.counters[0]
    change = _change(split.source, split.target, split.recurrent) | 1
    key = _remember(innovations, change, counters.next_key)
    counters.next_key += key == counters.next_key
    return key


@lean_kernel
def _change(source: int, target: int, recurrent: bool) -> int:
    """Pack a connection's ends into one number, whose lowest bit is free to mark a split."""
    return (source + 1) << 32 | target << 2 | recurrent << 1


@lean_kernel
def _remember(innovations: Innovations, change: int, fresh: int) -> int:
    """Return the number that this change already has, or else record and return `fresh`."""
    entries = innovations.entries
    counters = innovations.counters[0]
    low = 0
    high = counters.entries
    while low < high:
        middle = (low + high) // 2
        if entries[middle].change < change:
            low = middle + 1
        else:
            high = middle
    if low == counters.entries or entries[low].change != change:
        for index in range(counters.entries, low, -1):
            entries[index] = entries[index - 1]
        entries[low].change, entries[low].number = change, fresh
        counters.entries += 1
    return entries[low].number
