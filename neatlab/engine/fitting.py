"""These checks refuse an experiment that does not fit its task, once that has been described."""

from neatlab.algorithms.population import MAX_POPULATION_GENES
from neatlab.core.errors import SettingsError
from neatlab.engine.evaluation.objectives import Objectives
from neatlab.engine.experiment import Experiment
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.network.network import MAX_CONNECTIONS, Network
from neatlab.tasks.task import Spec


def check_fit(experiment: Experiment, spec: Spec) -> None:
    """Refuse a missing behaviour, an opponent from another task, or too large a population."""
    settings = experiment.settings
    if experiment.needs_behaviour and not spec.measures:
        method = (
            "novelty search" if experiment.novelty.is_in_use else experiment.algorithm_type.title
        )
        method = "objectives.behaviour" if experiment.trades.behaviour else method
        raise SettingsError(
            f"{spec.title} reports no behaviour, which {method} needs. "
            f"{experiment.task.how_to_measure}"
        )
    saved = settings.get("self_play.saved") and settings.of(SelfPlaySettings).saved_network()
    if saved and (reason := _other_size(saved, spec)):
        raise SettingsError(f"The saved champion cannot be the opponent: {reason}.")
    Objectives(experiment.trades, spec).check()
    algorithm = experiment.algorithm(spec)
    algorithm.check_measures()
    size, genes = settings["population.size"], algorithm.genes_each()
    if genes > MAX_CONNECTIONS or genes * size > MAX_POPULATION_GENES:
        raise SettingsError(
            f"{size:,} genomes of {genes:,} connections are past the limits of "
            f"{MAX_CONNECTIONS:,} each and {MAX_POPULATION_GENES:,} in all. "
            "Use a smaller population, or fewer connections in the network settings."
        )


def check_founders(experiment: Experiment, spec: Spec) -> None:
    """Refuse champions to start from that the task or the algorithm cannot take."""
    if len(experiment.founders) > experiment.settings["population.size"]:
        raise SettingsError("There are more champions to start from than population.size.")
    for place, founder in enumerate(experiment.aligned_founders(len(spec.inputs)), start=1):
        if reason := _other_size(founder, spec) or experiment.algorithm(spec).misfit(founder):
            aligned = ", under the first one's input scaling," if place > 1 else ""
            raise SettingsError(f"Champion {place}{aligned} cannot start this run: {reason}.")


def _other_size(network: Network, spec: Spec) -> str | None:
    """Say how a network's inputs and outputs differ from a task's, or return None if they fit."""
    inputs, outputs = len(spec.inputs), len(spec.outputs)
    if (network.inputs, network.outputs) == (inputs, outputs):
        return None
    return (
        f"it has {network.inputs} inputs and {network.outputs} outputs, but {spec.title} has "
        f"{inputs} and {outputs}"
    )
