"""This module stops a user's fitness function that never returns, from within a network's call."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from neatlab.core.errors import Cancelled, EndlessEpisode
from neatlab.tasks.task import BEATS, STOP
from neatlab.tasks.user.calling import NetworkFunction


class _CutOff(BaseException):
    """This stops a fitness function. As a BaseException, it passes their `except Exception`."""


class Watchdog:
    """A watchdog sees each call of a network, beats the heartbeat, and stops an endless game."""

    def __init__(self, heartbeat: np.ndarray, call_limit: int, seconds: float) -> None:
        self._heartbeat = heartbeat.data  # a memoryview is quicker to count in than the array
        self._call_limit = call_limit or math.inf
        self._seconds = seconds
        self._deadline = math.inf
        self._unbeaten: NetworkFunction | None = None

    def on_call(self, network: NetworkFunction) -> None:
        if network.calls > self._call_limit or time.monotonic() > self._deadline:
            self._unbeaten = self._unbeaten or network
            raise _CutOff
        self._beat()

    def call(self, function: Callable[[], Any], networks: list[NetworkFunction], seed: int) -> Any:
        """Call a fitness function and return its result. Raise EndlessEpisode if it was cut off."""
        self._deadline = time.monotonic() + self._seconds
        try:
            returned = function()
        except _CutOff:
            returned = None
        if (unbeaten := self._unbeaten) is not None:
            raise EndlessEpisode(self._explanation(unbeaten), networks.index(unbeaten), seed)
        self._beat()
        return returned

    def _beat(self) -> None:
        self._heartbeat[BEATS] += 1
        if self._heartbeat[STOP]:
            raise Cancelled

    def _explanation(self, unbeaten: NetworkFunction) -> str:
        is_counted = unbeaten.calls > self._call_limit
        limit = "function.call_limit" if is_counted else "the time limit"
        return (
            f"One network is never beaten: it still played after {unbeaten.calls - 1:,} calls, so "
            "the function gave no score. Give the game an end, such as a most number of steps, "
            f"or raise {limit} if it has one."
        )
