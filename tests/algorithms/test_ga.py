from collections import Counter
from itertools import pairwise

import numpy as np
import plain_versions
import pytest
from building import Breeder

from neatlab.algorithms.ga import variation
from neatlab.algorithms.ga.encoding import Encoding
from neatlab.algorithms.ga.selection import select_pairs
from neatlab.algorithms.ga.settings import (
    GaMutationSettings,
    GaNetworkSettings,
    GaPopulationSettings,
)
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network

HARVEST = {
    "population.size": 4,
    "harvest.enabled": True,
    "harvest.keep": 2,
    "harvest.round_length": 3,
    "harvest.rounds": 4,
    "harvest.final_length": 2,
}


@pytest.mark.parametrize(
    ("name", "codes"), [("binary", range(8)), ("gray", [0, 1, 3, 2, 6, 7, 5, 4])]
)
def test_codes_stand_for_even_steps(name, codes):
    encoding = Encoding(GaNetworkSettings(encoding=name, bits=3), 1, 1)
    assert encoding.fractions(np.array(codes)) == pytest.approx(np.arange(8) / 7)


@pytest.mark.parametrize("name", ["binary", "gray", "float"])
@pytest.mark.parametrize("layers", [(), (4,), (3, 2)])
def test_a_genome_is_a_layered_network(name, layers):
    settings = GaNetworkSettings(encoding=name, layers=layers, lowest=-2.0, biases=True, bits=32)
    encoding, rng = Encoding(settings, 3, 2), np.random.default_rng(0)
    codes = rng.integers(2**encoding.bits, size=(2, encoding.length))
    network = Network(2, *encoding.graphs(codes).graph(1), unscaled(3))
    numbers, signal = list(-2 + 3 * encoding.fractions(codes[1])), rng.normal(size=3)
    biases = numbers[encoding.connection_count :]
    biases = biases[2:] + biases[:2]  # the outputs' come first
    controller = network.controller()
    controller.step(signal)
    for before, after in pairwise((3, *layers, 2)):
        weights = np.reshape([numbers.pop(0) for _ in range(before * after)], (after, before))
        signal = np.tanh(weights @ signal + [biases.pop(0) for _ in range(after)])
    assert controller.outputs == pytest.approx(signal)
    assert np.abs(encoding.codes(network.nodes, network.connections) - codes[1]).max() <= (
        name == "float"
    )


@pytest.mark.parametrize(("cuts", "stride"), [(1, 1), (4, 1), (29, 1), (3, 5)])
def test_crossover_matches_cutting_bit_strings(cuts, stride):
    codes, pairs = np.random.default_rng(1).integers(32, size=(2, 6)), np.tile([0, 1], (200, 1))
    marked = variation.cross(
        np.array([[0] * 6, [31] * 6]), pairs, cuts, 5, stride, np.random.default_rng(0)
    )
    children = variation.cross(codes, pairs, cuts, 5, stride, np.random.default_rng(0))
    parents, used = [plain_versions.bit_string(row, 5) for row in codes], set()
    for pair in range(200):
        pattern = plain_versions.bit_string(marked[2 * pair], 5)
        places = [place for place in range(1, 30) if pattern[place] != pattern[place - 1]]
        twins = tuple(plain_versions.bit_string(row, 5) for row in children[2 * pair :][:2])
        assert len(places) == cuts
        assert twins == plain_versions.crossed(*parents, places)
        used |= set(places)
    assert used == set(range(stride, 30, stride))


@pytest.mark.parametrize(
    ("selection", "selection_fitness", "weights"),
    [
        ("roulette", [1, 2, 5], [1, 2, 5]),
        ("roulette", [-4, -3, -1], [0, 1, 3]),
        ("roulette", [0, 0, 0], [1, 1, 1]),
        ("rank", [-7, 100, 3], [1, 3, 2]),
    ],
)
def test_pairs_are_two_spins_of_a_wheel(selection, selection_fitness, weights):
    settings = GaPopulationSettings(selection=selection)
    pairs = select_pairs(
        np.array(selection_fitness, float), 20_000, settings, np.random.default_rng(0)
    )
    shares, total = Counter(map(frozenset, pairs.tolist())), sum(weights)
    assert all(len(pair) == 2 for pair in shares)
    for a, b in ((0, 1), (0, 2), (1, 2)):
        both = weights[a] * weights[b] / total
        expected = both / (total - weights[a]) + both / (total - weights[b])
        assert shares[frozenset((a, b))] / 20_000 == pytest.approx(expected, abs=0.012)


def test_each_parent_wins_a_tournament():
    settings = GaPopulationSettings(selection="tournament", tournament_size=2)
    pairs = select_pairs(np.array([4.0, 3, 2, 1]), 20_000, settings, np.random.default_rng(0))
    shares = {pair: count / 20_000 for pair, count in Counter(map(tuple, pairs.tolist())).items()}
    # The first winner is 0, 1 or 2 at 3:2:1, and the second the better two of the rest at 2:1.
    assert shares == pytest.approx({(0, 1): 10 / 18, (0, 2): 5 / 18, (1, 2): 3 / 18}, abs=0.012)


def test_mutation_goes_on_while_a_draw_falls_below_the_threshold():
    thresholds = [
        variation.mutation_threshold(best, GaMutationSettings()) for best in (-1, 10, 4000)
    ]
    assert thresholds == [0.95, 0.95, 0.25]
    codes, rng = np.zeros((4000, 500), np.int64), np.random.default_rng(0)
    variation.flip_bits(codes, 0.75, 8, rng)
    flips = np.bitwise_count(codes).sum(axis=1)
    assert (flips.mean(), (flips == 0).mean()) == pytest.approx((3, 0.25), rel=0.07)
    assert set(codes[np.bitwise_count(codes) == 1]) == {2**bit for bit in range(8)}
    for step, spread in ((0.0, 12**-0.5), (0.05, 0.05)):
        codes = np.full((4000, 500), 2**51)
        variation.change_weights(codes, 0.75, 52, step, rng)
        assert (codes != 2**51).sum(axis=1).mean() == pytest.approx(3, rel=0.07)
        assert (codes[codes != 2**51] / 2**52).std() == pytest.approx(spread, rel=0.05)


def harvested(bests):
    breeder, reports, tops = Breeder("ga", HARVEST), [], []
    for best in bests:
        tops.append(int(breeder.population.members["id"][1]))
        reports.append(breeder.step(lambda _, best=best: np.array([0, best, 0, 0])))
    return breeder, reports, tops


def test_a_harvests_final_run_breeds_each_good_rounds_best():
    breeder, reports, tops = harvested([*(50, 100, 20), *(120, 300, 200), *(10, 501)])
    kept = [event for report in reports for event in report.events]
    assert [(e.round, e.round_generation, e.fitness) for e in kept] == [(2, 1, 300), (3, 1, 501)]
    assert breeder.population.members["id"][:2].tolist() == [tops[4], tops[7]]
    assert breeder.step().ending is None
    assert breeder.step().ending == "The harvest kept 2, and its final run is complete."


def test_a_harvest_that_keeps_nobody_says_so():
    _, reports, _ = harvested([5] * 12)
    endings = [report.ending for report in reports]
    assert endings == [None] * 11 + ["The harvest kept nobody in 4 rounds."]
