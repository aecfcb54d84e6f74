"""The search that adapts itself, alone and in NEAT's species."""

import numpy as np
import pytest
from building import Breeder
from cmaes import SepCMA

from neatlab.algorithms.species.neat import Neat
from neatlab.algorithms.species.niches import child_counts
from neatlab.algorithms.species.settings import PopulationSettings
from neatlab.algorithms.strategy.gaussian import Gaussian, draw_noise, updated
from neatlab.algorithms.strategy.settings import StrategySettings
from neatlab.engine.experiment import Experiment
from neatlab.settings.declaration import Effect
from neatlab.storage.layouts import fingerprint

PLAIN = {"lowest": 1e-12, "highest": 100, "decay": 0, "mirrored": False, "scale_rate": 1}
GROWING = Neat.general | {"mutation.add_node": 0.5, "mutation.add_connection": 0.5}
ADAM = {"strategy.rule": "adam", "strategy.averaging": 0.2}
both_searches = pytest.mark.parametrize(("name", "changes"), [("es", {}), ("neat", GROWING)])


def searched(size, fitness_of, generations, **changes):
    settings = StrategySettings(**PLAIN | changes)
    gaussian = Gaussian.around(np.ones(size), 0.5, np.ones(size))
    rng = np.random.default_rng(0)
    for _ in range(generations):
        noise = draw_noise(12, size, settings.mirrored, rng)
        gaussian = updated(gaussian, noise, fitness_of(gaussian.samples(noise)), settings)
    return gaussian


def test_the_update_is_that_of_separable_cma_es():
    size = 12
    settings = StrategySettings(**PLAIN, correlation_rate=0)
    ours = Gaussian.around(np.full(size, 0.3), 0.5, np.ones(size))
    theirs = SepCMA(ours.mean.copy(), ours.step, population_size=11)
    rng = np.random.default_rng(1)
    for _ in range(25):
        noise = draw_noise(11, size, False, rng)
        samples = ours.samples(noise)
        losses = samples**2 @ np.arange(1, size + 1)
        ours = updated(ours, noise, -losses, settings)
        theirs.tell(list(zip(samples, losses, strict=True)))
        np.testing.assert_allclose(ours.mean, theirs.mean)
        np.testing.assert_allclose(ours.step * ours.scales, theirs._sigma * np.sqrt(theirs._C))
    assert ours.scales.max() > 1.5 * ours.scales.min()


def test_correlations_find_the_way_along_a_slanted_valley():
    def valley(points):
        along = points.mean(axis=-1, keepdims=True)
        return -(along[..., 0] ** 2 + 300 * ((points - along) ** 2).sum(axis=-1))

    learned, blind = (searched(6, valley, 120, correlation_rate=rate).mean for rate in (1, 0))
    assert valley(learned) > -1e-4 > -1e-2 > valley(blind)


@pytest.mark.parametrize("mirrored", [True, False])
def test_random_fitness_moves_the_step_neither_way(mirrored):
    rng = np.random.default_rng(3)
    changes = {"mirrored": mirrored, "scale_rate": 0}
    gaussian = searched(200, lambda points: rng.random(len(points)), 400, **changes)
    assert 0.25 < gaussian.step < 1


def flat(points):
    return np.zeros(len(points))


def test_equal_fitness_lengthens_the_step_to_its_bound():
    assert searched(3, flat, 9, highest=2).step == 2


def test_equal_fitness_leaves_the_mean():
    assert searched(3, flat, 9).mean.tolist() == [1, 1, 1]


def test_new_dimensions_leave_what_was_learned():
    gaussian = searched(3, lambda points: points @ [1, -2, 0], 5)
    places = np.array([0, 2, 3])
    mean = np.insert(gaussian.mean, 1, 7)
    noise = np.random.default_rng(0).normal(size=(4, 4))
    samples = gaussian.extended(places, mean, np.ones(4)).samples(noise)
    np.testing.assert_allclose(samples[:, places], gaussian.samples(noise[:, places]))
    np.testing.assert_allclose(samples[:, 1], 7 + gaussian.step * noise[:, 1])


def steps_under(edits, name, changes):
    """Return the step of each generation. Each edit applies to the generation after its own."""
    breeder = Breeder(name, changes)
    return [breeder.step(changes=edit).statistics["step"] for edit in edits]


@both_searches
def test_a_step_that_is_set_overrides_the_learned_one(name, changes):
    steps = steps_under([{}, {"strategy.step": 0.123}, {}], name, changes)
    assert (steps[0], steps[2]) == (0.6, 0.123)


@both_searches
def test_a_step_that_is_set_goes_on_adapting(name, changes):
    assert steps_under([{}, {"strategy.step": 0.123}, *[{}] * 5], name, changes)[-1] != 0.123


@both_searches
def test_a_step_that_stops_adapting_keeps_its_learned_value(name, changes):
    steps = steps_under([*[{}] * 6, {"strategy.adapt": False}, {}, {}], name, changes)
    assert steps[0] != steps[6] == steps[7] == steps[8]


def test_new_structure_changes_a_network_no_more_than_a_nudge_does():
    tiny = {"strategy.step": 0.0001, "strategy.adapt": False, "network.recurrence": "any"}
    breeder = Breeder("neat", GROWING | tiny)
    for _ in range(12):
        breeder.step()
    networks = breeder.networks()
    assert max(network.hidden_nodes for network in networks) >= 3
    for network in networks:
        controller = network.controller()
        controller.step(np.ones(3))
        assert abs(controller.outputs).max() < 0.01


def test_children_go_to_the_leading_species():
    assert child_counts(3, PopulationSettings(size=63)).tolist() == [55, 5, 0]


def test_more_pressure_gives_the_leading_species_every_child():
    assert child_counts(3, PopulationSettings(size=63, pressure=3)).tolist() == [60, 0, 0]


@pytest.mark.parametrize(("name", "changes"), [("es", {}), ("neat", Neat.general)])
def test_the_step_shortens_while_children_fail_sooner_than_their_centre(name, changes):
    def step_after(lasting):
        breeder = Breeder(name, changes | {"speciation.enabled": False} if changes else {})
        size = len(breeder.population.members)
        breeder.step(lengths=np.where(np.arange(size) <= lasting, 100, 20))
        return breeder.step().statistics["step"]

    assert step_after(0) == pytest.approx(step_after(6) * np.exp(-0.3 * 0.3))
    assert step_after(0) < step_after(3) < step_after(6) == step_after(16)


@pytest.fixture
def stalled():
    """A search whose best fitness has risen too little for three generations, and never before."""
    breeder = Breeder("neat", GROWING | {"speciation.restart_after": 3})
    for level in (100, 120, 125, 128, 130):
        breeder.step(lambda population, level=level: level - np.arange(19.0))
        assert (breeder.population.parents != -1).any()
    return breeder


def test_a_search_that_stalls_starts_again_from_nothing(stalled):
    stalled.step(lambda population: 131 - np.arange(19.0))
    assert (stalled.population.parents == -1).all()
    centre = stalled.networks()[0]
    assert not centre.hidden_nodes
    assert not centre.connections["weight"].any()


def test_a_restart_ends_every_species(stalled):
    old = stalled.state.species["id"]
    stalled.step(lambda population: 131 - np.arange(19.0))
    assert stalled.population.members["species"].min() > old.max()
    ended = [event.species for event in stalled.step().events if event.kind == "extinct"]
    assert sorted(ended) == old.tolist()


OTHER_VALUES = {
    "objectives.behaviour": "first weight",
    "speciation.threshold": 0.01, "speciation.fewest": 3, "speciation.most": 9,
    "speciation.lowest": 5, "speciation.highest": 0.01, "speciation.patience": 1,
    "strategy.lowest": 2, "strategy.highest": 0.2, "population.pressure": 0.1,
    "network.max_hidden": 0, "network.max_connections": 6, "mutation.activations": ["sine"],
}  # fmt: skip


def another_value(declaration, value):
    if declaration.key in OTHER_VALUES:
        return OTHER_VALUES[declaration.key]
    if declaration.choices:
        return next(choice for choice in declaration.choices if choice != value)
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else max(value / 2, 0.05)


@pytest.mark.parametrize(
    ("name", "changes"),
    [("es", {}), ("es", ADAM), ("random", {}), ("neat", GROWING)],
)
def test_a_setting_changes_the_search_exactly_if_it_is_in_use(name, changes):
    def outcome(values):
        breeder = Breeder(name, changes | values)
        lengths = 100 / np.arange(1, 1 + len(breeder.population.members))
        reports = [
            breeder.step(lambda population: -weights(population), lengths=lengths) for _ in range(7)
        ]
        return fingerprint(breeder.population), [report.statistics for report in reports]

    def weights(population):
        graphs = population.graphs
        return np.add.reduceat(graphs.connections["weight"] ** 2, graphs.connection_start[:-1])

    experiment = Experiment.of("xor", name).changed(changes)
    usual = outcome({})
    effective = {
        key
        for key, declaration in experiment.settings.declared.items()
        if declaration.effect is not Effect.LIMIT
        and outcome({key: another_value(declaration, experiment.settings[key])}) != usual
    }
    elsewhere = "run.", "novelty.", "objectives.behaviour"
    of_the_search = {key for key in experiment.settings if not key.startswith(elsewhere)}
    # These count once species have long grown apart, and when all children are tied.
    later = {"speciation.disjoint", "strategy.shorten_after_failure"}
    assert effective - later == of_the_search - experiment.unused - later
