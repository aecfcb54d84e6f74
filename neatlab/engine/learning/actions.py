"""How the learner reads a network's outputs as actions.

An action is a row with a number for each output. An amount lies in -1..1. The options of a choice
hold their chances, which for an action that was taken are 1 for one option and 0 for the rest.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from neatlab.core.compiled import kernel
from neatlab.tasks import spaces


class Actions(NamedTuple):
    amounts: np.ndarray  # the outputs that are amounts
    choices: np.ndarray  # a row for each choice: its first output, and the one after its last

    @classmethod
    def of(cls, space: dict[str, Any]) -> Self:
        amounts: list[int] = []
        choices = []
        first = 0
        for part in _leaves(space):
            end = first + spaces.width(part)
            if part["kind"] == "discrete":
                choices.append((first, end))
            else:
                amounts += range(first, end)
            first = end
        return cls(np.array(amounts, np.int64), np.array(choices, np.int64).reshape(-1, 2))

    @property
    def outputs(self) -> int:
        return len(self.amounts) + int(np.diff(self.choices).sum())

    @property
    def heads(self) -> int:
        """The critic gives so many values: one that always counts, and one for each option."""
        return 1 + self.outputs * bool(len(self.choices))


def _leaves(space: dict[str, Any]) -> list[dict[str, Any]]:
    if "parts" not in space:
        return [space]
    return [leaf for part in space["parts"] for leaf in _leaves(part)]


@kernel
def choose_largest(outputs: np.ndarray, choices: np.ndarray, actions: np.ndarray) -> None:
    """In each row of `actions`, take the option of each choice that has the largest output."""
    for row in range(len(outputs)):
        for choice in range(len(choices)):
            first, end = choices[choice, 0], choices[choice, 1]
            best = first
            for option in range(first, end):
                actions[row, option] = 0
                if outputs[row, option] > outputs[row, best]:
                    best = option
            actions[row, best] = 1


@kernel
def soften(outputs: np.ndarray, choices: np.ndarray, actions: np.ndarray) -> None:
    """In each row of `actions`, give the options of each choice the softmax of their outputs."""
    for row in range(len(outputs)):
        for choice in range(len(choices)):
            first, end = choices[choice, 0], choices[choice, 1]
            largest, total = outputs[row, first], 0.0
            for option in range(first, end):
                largest = max(largest, outputs[row, option])
            for option in range(first, end):
                actions[row, option] = np.exp(outputs[row, option] - largest)
                total += actions[row, option]
            for option in range(first, end):
                actions[row, option] /= total
