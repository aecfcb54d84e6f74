"""A traced breeding is the same breeding, and its births and shares account for every child."""

from dataclasses import replace

import numpy as np
import pytest
from algorithms.test_contract import VARIANTS
from building import Breeder, weight_sum
from plain_births import check_birth

from neatlab.algorithms.birth import BLEND, Relative
from neatlab.algorithms.event import SpeciesEnded, SpeciesFounded
from neatlab.algorithms.population import NOBODY
from neatlab.algorithms.trace import BreedingTrace
from neatlab.core.errors import NeatlabError
from neatlab.network.compilation import unscaled
from neatlab.network.network import Network
from neatlab.runs.hand_breeding import HandBreeder
from neatlab.runs.mutation import Mutation
from neatlab.storage.layouts import fingerprint

variants = pytest.mark.parametrize(("name", "changes"), VARIANTS.values(), ids=VARIANTS)
STILL = {
    f"mutation.{verb}_{gene}": 0 for verb in ("perturb", "replace") for gene in ("weight", "bias")
}


class TracedBreeder(Breeder):
    def __init__(self, *arguments, **options):
        self.trace = BreedingTrace()
        super().__init__(*arguments, **options)

    @property
    def algorithm(self):
        return replace(super().algorithm, trace=self.trace)

    def step(self, *arguments):
        self.trace = BreedingTrace()
        return super().step(*arguments)

    def births(self, most=6):
        population = self.population
        newborn = np.flatnonzero(population.members["born"] == self.generation)
        for member in {*newborn[: most // 2], *newborn[-most // 2 :]}:
            yield member, self.trace.birth(population, member)


def coarse(population):
    """Return fitness that has many ties, and is sometimes all alike."""
    return (weight_sum(population) > 0.5).astype(float)


@variants
@pytest.mark.parametrize("fitness", [weight_sum, coarse])
def test_each_birth_gives_the_real_child_from_its_real_parents(name, changes, fitness):
    plain, traced = Breeder(name, changes), TracedBreeder(name, changes)
    known = {}
    for _ in range(7):
        population = traced.population
        assert fingerprint(population) == fingerprint(plain.population)
        for member, id in enumerate(population.members["id"].tolist()):
            known[id] = population.graphs.graph(member)
        for member, birth in traced.births():
            nodes, connections = population.graphs.graph(member)
            assert np.array_equal(birth.child.nodes, nodes)
            assert np.array_equal(birth.child.connections, connections)
            for parent in birth.parents:
                assert np.array_equal(parent.connections, known[parent.id][1])
            check_birth(birth, population.parents[member], traced.experiment.settings)
        plain.step(fitness), traced.step(fitness)


def test_donors_are_those_of_the_breeding_even_where_parents_have_equal_weights():
    changes = STILL | {"population.size": 60, "mutation.structural": False, "crossover.parents": 3}
    changes |= {"speciation.enabled": False}
    distinct, equal = TracedBreeder("neat", changes), TracedBreeder("neat", changes)
    equal.population.graphs.connections["weight"] = 1.0
    for breeder in (distinct, equal):
        breeder.step(lambda population: np.arange(60))
    donors = []
    for member, birth in distinct.births(60):
        weights = np.array([parent.connections["weight"] for parent in birth.parents])
        found = (weights == distinct.population.graphs.graph(member)[1]["weight"]).argmax(axis=0)
        told = equal.trace.birth(equal.population, member).inherited.connection_donors
        assert told.tolist() == found.tolist()
        donors += found.tolist()
    assert set(donors) == {0, 1, 2}


@pytest.mark.parametrize("variant", ["restless", "ga gray", "adaptive", "es wide"])
def test_the_mutants_of_founders_name_them(variant):
    founders = Breeder(*VARIANTS[variant]).networks()[-2:]
    breeder = TracedBreeder(*VARIANTS[variant], founders=founders)
    for member, birth in breeder.births(12):
        assert bool(birth.parents) == (member >= 2)
        assert {parent.id for parent in birth.parents} <= {0, 1}
        check_birth(birth, breeder.population.parents[member], breeder.experiment.settings)


def test_a_child_of_the_strategy_lies_opposite_its_twin_around_the_mean_that_is_shown():
    breeder = TracedBreeder("es")
    for _ in range(4):
        breeder.step()
    first, twin = (breeder.trace.birth(breeder.population, member) for member in (1, 2))
    middle = (first.child.connections["weight"] + twin.child.connections["weight"]) / 2
    np.testing.assert_allclose(first.inherited.connections["weight"], middle)


@pytest.mark.parametrize("variant", ["published", "impatient", "adaptive", "adaptive apart"])
def test_shares_account_for_the_species_that_bred_each_child(variant):
    breeder = TracedBreeder(*VARIANTS[variant])
    is_classic = breeder.experiment.settings["population.breeding"] == "classic"
    origins, splits = {}, 0
    for _ in range(14):
        before = breeder.population
        report = breeder.step()
        for event in report.events:
            if isinstance(event, SpeciesFounded) and breeder.generation > 1:
                assert event.parent == origins.pop(event.species)
                splits += 1
        assert not origins
        species_of = dict(before.members[["id", "species"]].tolist())
        after = breeder.population
        if is_classic:
            is_new = after.members["born"] == breeder.generation
            bred_by = np.where(is_new, after.parents[:, 0], after.members["id"])
            homes = np.array([species_of[id] for id in bred_by.tolist()])
        else:
            niches = breeder.state.niches
            homes = [niche.species for niche in niches]
            homes = np.array(homes + [each.species for each in niches for _ in each.family.noise])
        for species, home in zip(after.members["species"].tolist(), homes, strict=True):
            if species not in species_of.values():
                origins.setdefault(species, NOBODY if home == species else home)
        shares = breeder.trace.shares
        steps = {step.name: step.values for step in shares.steps}
        bred = np.array([(homes == species).sum() for species in shares.species])
        assert steps["Children"].tolist() == (bred if is_classic else (bred - 1).clip(0)).tolist()
        assert np.nansum(steps["Share"]) == pytest.approx(1)
        if is_classic:
            fitness = weight_sum(before)
            means = [fitness[before.members["species"] == each].mean() for each in shares.species]
            np.testing.assert_allclose(steps["Mean"], means)
            np.testing.assert_allclose(steps["Adjusted"], means - fitness.min(), atol=1e-12)
    assert splits or variant == "published"


def test_a_species_that_only_made_room_is_not_called_stagnant():
    breeder = Breeder(*VARIANTS["adaptive apart"])
    events = [event for _ in range(5) for event in breeder.step().events]
    causes = {event.cause for event in events if isinstance(event, SpeciesEnded)}
    assert "outranked" in causes
    assert "stagnant" not in causes


@variants
def test_operators_by_hand_give_sound_copies(name, changes):
    breeder = Breeder(name, changes)
    early = Relative.of(breeder.population, 0)
    for _ in range(4):
        breeder.step()
    before = fingerprint(breeder.population)
    operators = breeder.algorithm.operators(breeder.state, breeder.generation)
    if operators is None:
        assert (breeder.population.parents == NOBODY).all()
        return
    rng = np.random.default_rng(0)
    late = Relative.of(breeder.population, len(breeder.population.members) - 1)
    births = [operators.cross([late, early], rng), operators.cross([early, late], rng)]
    assert all(Mutation.of(birth).is_empty for birth in births)
    births += [operators.mutate(births[0].child, operators.numbering, rng) for _ in range(8)]
    assert not all(Mutation.of(birth).is_empty for birth in births)
    for birth in births:
        Network(2, birth.child.nodes, birth.child.connections, unscaled(3)).check()
        assert (np.diff(birth.child.connections["innovation"]) > 0).all()
    assert set(births[0].inherited.connection_donors) <= {0, 1, BLEND}
    assert fingerprint(breeder.population) == before


def test_a_wish_that_the_settings_rule_out_is_refused():
    breeder = Breeder("neat", {"mutation.structural": False})
    operators = breeder.algorithm.operators(breeder.state, 0)
    by_hand = HandBreeder(np.random.default_rng(0))
    with pytest.raises(NeatlabError, match="until it gains a node"):
        by_hand.mutate(operators, Relative.of(breeder.population, 0), "it gains a node")
