"""These settings decide how NEAT's genomes begin, cross and mutate."""

from collections.abc import Iterator
from typing import Literal

from neatlab.network.activations import Activation
from neatlab.network.network import MAX_CONNECTIONS
from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class MutationSettings(Section, name="mutation", title="Mutation"):
    structural: bool = setting(
        True, "Change structure",
        "Off, no node or connection is added or deleted, and only weights evolve.")
    add_connection: float = setting(
        0.05, "Add connection", "The chance that a child gains a connection.", 0, 1)
    add_node: float = setting(
        0.03, "Add node", "The chance that a child gains a hidden node.", 0, 1)
    perturb_weight: float = setting(
        0.8, "Mutation rate", "The chance that each weight is nudged.", 0, 1, common=True)
    weight_step: float = setting(
        0.5, "Weight step", "The standard deviation of a nudge to a weight.", 0, 3)
    replace_weight: float = setting(
        0.1, "Replace weight", "The chance that each weight is drawn anew.", 0, 1)
    new_weight: float = setting(
        1.0, "New weights", "The standard deviation of a newly drawn weight.", 0, 5, hidden=True)
    relative_step: float = setting(
        0.0, "Relative step",
        "Large weights get larger nudges: this share of a weight's size adds to its step.", 0, 1,
        hidden=True)
    bias_step: float = setting(
        0.5, "Bias step", "The standard deviation of a nudge to a bias.", 0, 3)
    perturb_bias: float = setting(
        0.7, "Bias rate", "The chance that each bias is nudged.", 0, 1)
    replace_bias: float = setting(
        0.1, "Replace bias", "The chance that each bias is drawn anew.", 0, 1, hidden=True)
    new_bias: float = setting(
        1.0, "New biases", "The standard deviation of a newly drawn bias.", 0, 5, hidden=True)
    half_life: int = setting(
        0, "Step half-life",
        "Older genes get smaller nudges: the step halves every so many generations of a gene's "
        "age, down to a tenth. 0 treats all ages alike.", 0, 1000, hidden=True)
    delete_connection: float = setting(
        0.0, "Delete connection", "The chance that a child loses a connection.", 0, 1)
    delete_node: float = setting(
        0.0, "Delete node",
        "The chance that a child loses a hidden node. A connection that it bridged comes back.",
        0, 1)
    change_activation: float = setting(
        0.0, "Change activation", "The chance that each node draws its activation anew.", 0, 1)
    activations: tuple[Activation, ...] = setting(
        ("sigmoid", "tanh", "relu"), "Activations", "What a node may change its activation to.")
    innovations: Literal["generation", "run"] = setting(
        "generation", "Innovations last",
        "For how long the same structural change gets the same innovation number.", hidden=True)

    def unused(self) -> Iterator[str]:
        if not self.structural:
            yield from ("add_connection", "add_node", "delete_connection", "delete_node")
        if not self.change_activation:
            yield "activations"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        for gene, perturb, replace in (
            ("weight", self.perturb_weight, self.replace_weight),
            ("bias", self.perturb_bias, self.replace_bias),
        ):
            if perturb + replace > 1 + 1e-9:
                yield f"mutation.perturb_{gene}", (
                    f"one draw decides between a nudge ({perturb:g}) and mutation.replace_{gene} "
                    f"({replace:g}), so they must add up to 1 at most. Lower one of them.")
        if self.change_activation and not self.activations:
            yield "mutation.activations", "list at least one, or set change_activation to 0."


class CrossoverSettings(Section, name="crossover", title="Crossover"):
    enabled: bool = setting(
        True, "Cross parents", "Off, every child is a mutated clone of one parent.")
    clones: float = setting(
        0.2, "Clones", "The share of children that have one parent.", 0, 1)
    parents: int = setting(
        2, "Parents per child", "How many parents a cross has, if so many may breed.", 2, 32)
    blend: Literal["pick", "average"] = setting(
        "pick", "Matching genes", "Take each from one parent at random, or average the parents'.")
    centres: bool = setting(
        False, "Unmutated child",
        "Each species gets one child that is not mutated, from its best parents. Averaged, it is "
        "often better than any of them.", hidden=True)
    stay_disabled: float = setting(
        0.75, "Stay disabled",
        "The chance that a gene disabled in a parent is disabled in the child.", 0, 1, hidden=True)


class NetworkSettings(Section, name="network", title="Network"):
    recurrence: Literal["none", "self", "any"] = setting(
        "none", "Recurrence",
        "Which new connections may read a value of the step before: none, a node's loop to "
        "itself, or any between two nodes.")
    wiring: float = setting(
        1.0, "Connected at start",
        "The share of the possible connections that the first generation has. 0 starts "
        "unconnected.", 0, 1, effect=Effect.NEW_RUN)
    hidden_activation: Activation = setting(
        "sigmoid", "Hidden activation", "The activation of a new hidden node.")
    output_activation: Activation = setting(
        "sigmoid", "Output activation", "The activation that the outputs start with.",
        effect=Effect.NEW_RUN)
    bias: Literal["node", "input"] = setting(
        "node", "Bias", "A bias in each node, or none and one more input that is always 1.",
        effect=Effect.NEW_RUN)
    first_hidden: int = setting(
        0, "Hidden at start",
        "How many hidden nodes the first generation has, in one layer between the inputs and the "
        "outputs.", 0, 1000, effect=Effect.NEW_RUN)
    direct: bool = setting(
        True, "Direct at start",
        "Inputs start connected to the outputs too, and not only through the hidden nodes.",
        effect=Effect.NEW_RUN, hidden=True)
    max_hidden: int = setting(
        100, "Most hidden nodes", "A genome with this many gains no more nodes.", 0, 1000)
    max_connections: int = setting(
        2000, "Most connections", "A genome with this many gains no more connections.",
        1, MAX_CONNECTIONS)

    def unused(self) -> Iterator[str]:
        if not self.first_hidden:
            yield "direct"
