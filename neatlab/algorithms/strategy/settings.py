"""These settings say how children are sampled around a centre genome, and how it then moves."""

from collections.abc import Iterator
from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class StrategySettings(Section, name="strategy", title="Strategy"):
    rule: Literal["cma", "adam"] = setting(
        "cma", "Rule",
        "How a centre learns from its children. cma: it moves to the better half, and the step "
        "adapts, which needs few children. adam: it follows the slope that all their ranks show, "
        "at a fixed step, which gets further where many children cost little.",
        effect=Effect.NEW_RUN)
    step: float = setting(
        0.6, "Step",
        "How far children lie from their centre, in place of a mutation rate. A weight's standard "
        "deviation is this divided by √(inputs + 1).",
        0.0001, 100, common=True, mirrors="step")
    adapt: bool = setting(
        True, "Adapt", "Lengthen the step while the centre keeps its course, and shorten it when "
        "the centre goes to and fro.", common=True, beside=True)
    rate: float = setting(
        0.25, "Learning rate",
        "The most that a weight of the mean usually moves in a generation, as a share of how far "
        "the children lie from it.", 0.001, 10)
    halving: int = setting(
        300, "Rate halves after",
        "The learning rate and the decay fall to a half after this many generations, to a third "
        "after twice as many, and so on. At 0 they stay.", 0, 10**6, hidden=True)
    lowest: float = setting(
        0.1, "Lowest step", "Adapting never takes the step below this.", 0.0001, 100, hidden=True)
    highest: float = setting(
        2.5, "Highest step", "Adapting never takes the step above this.", 0.0001, 100, hidden=True)
    survival: float = setting(
        0.3, "Least survival",
        "The step shortens while a smaller share of the children than this lasts as long as their "
        "centre. It matters where a mistake ends an episode, as in balancing.", 0, 1, hidden=True)
    shorten_after_failure: bool = setting(
        True, "Shorten after failure",
        "A tie among the children lengthens the step, but not if they are tied because they all "
        "failed long before their centre.", hidden=True)
    scale_rate: float = setting(
        0.2, "Scale learning",
        "How fast each weight learns a scale of its own. 1 is the rate of separable CMA-ES.", 0, 2,
        hidden=True)
    correlation_rate: float = setting(
        0.8, "Correlation learning",
        "How fast a network of up to 100 weights learns which of them should move together. 1 is "
        "the rate of CMA-ES.", 0, 2, hidden=True)
    mirrored: bool = setting(
        True, "Mirror children", "Draw children in pairs, on opposite sides of the centre.",
        hidden=True)
    averaging: float = setting(
        0.6, "Averaging",
        "The centre that plays is a moving average, which keeps this much of its old weights.",
        0, 0.99, hidden=True)
    decay: float = setting(
        0.012, "Decay",
        "The share that every weight loses in a generation. Without it weights drift until nodes "
        "saturate, and a step no longer changes anything.", 0, 0.5, hidden=True)
    bias_scale: float = setting(
        0.5, "Bias scale", "A bias moves this many times as far as a weight. At 0 none moves.",
        0, 10, effect=Effect.NEW_RUN, hidden=True)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.lowest > self.highest:
            yield "strategy.lowest", (
                f"{self.lowest:g} is above strategy.highest ({self.highest:g}).")

    def unused(self) -> Iterator[str]:
        if self.rule == "adam":
            yield from ("adapt", "scale_rate", "correlation_rate")
        else:
            yield from ("rate", "halving")
        if self.rule == "adam" or not self.adapt:
            yield from ("lowest", "highest", "survival", "shorten_after_failure")
