"""A stored run explains its births, shares and species, even if release 0.1.0 made it."""

import numpy as np
import pytest
from building import FIXTURES, played, small
from plain_births import check_birth

from neatlab.algorithms.algorithm import Feature
from neatlab.algorithms.population import NOBODY
from neatlab.engine.history.history import History
from neatlab.engine.history.species_tree import SpeciesTree
from neatlab.runs.births import FOUNDER, rebuild_splits, trace_birth, trace_shares
from neatlab.runs.hand_breeding import HandBreeder, operators_at
from neatlab.runs.mutation import Mutation
from neatlab.runs.rewind import rebuild_generation, rebuild_span
from neatlab.storage import run_writer
from neatlab.storage.run_file import RunFile

OLD = sorted((FIXTURES / "version-1").glob("*.neatlab"))
SPLITTING = {"speciation.rule": "search", "speciation.lowest": 0.01, "speciation.patience": 3}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("births") / "run.neatlab"
    edits = {8: {"population.size": 31, "crossover.parents": 3}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run_writer, "CHECKPOINT_EVERY", 8)
        played(small("xor", SPLITTING | {"run.keep_going": True}), 40, path, edits)
    return RunFile(path)


def tree_of(file):
    tree = SpeciesTree(History(file.records()))
    tree.catch_up()
    return tree


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.stem)
def test_births_in_released_runs_account_for_the_stored_genomes(path):
    old = RunFile(path)
    count = old.generation_count()
    for generation in {0, 1, count // 2, count - 1, *old.edits(), *range(50, count)[:2]}:
        past = rebuild_generation(old, generation)
        for id in past.population.members["id"][[0, -1]].tolist():
            genome = old.genome(id) or past.genome(id)
            birth = trace_birth(old, id, genome.born)
            assert np.array_equal(birth.child.connections, genome.connections)
            check_birth(birth, genome.parents, old.experiment_at(genome.born).settings)
            is_founder = id < len(old.experiment.founders)
            assert (birth.method == FOUNDER) == is_founder


@pytest.mark.parametrize("path", OLD, ids=lambda path: path.stem)
def test_the_family_tree_of_a_released_run_is_rebuilt(path):
    old = RunFile(path)
    tree = tree_of(old)
    if missing := tree.unrecorded():
        assert Feature.SPECIES in old.experiment.algorithm_type.features
        tree.add_splits(rebuild_splits(old, missing[0], missing[-1], lambda share: None))
    assert tree.unrecorded() == []
    homes = {}
    for past in rebuild_span(old, 0, old.generation_count() - 1):
        members, parents, _ = past.population
        for species, founder in zip(*np.unique(members["species"], return_index=True), strict=True):
            if tree.branches[species].born == past.generation > 0:
                id, born, *_ = members[founder].tolist()
                bred_by = parents[founder, 0] if born == past.generation else id
                assert tree.branches[species].parent == homes[bred_by]
        homes = dict(members[["id", "species"]].tolist())


def test_recorded_splits_are_those_that_rebuilding_finds(file):
    tree = tree_of(file)
    later = {id: branch.parent for id, branch in tree.branches.items() if branch.born}
    assert len(later) > 10
    assert NOBODY not in later.values()
    rebuilt = rebuild_splits(file, 1, 39, lambda share: None)
    assert {split.species: split.parent for split in rebuilt} == later
    assert all(bool(each.cause) == (each.last < 39) for each in tree.branches.values())


@pytest.mark.parametrize("room", [3, 1000])
def test_species_that_share_a_lane_never_overlap(file, room):
    tree = tree_of(file)
    everyone = tree.between(0, 39)
    lanes = tree.lanes(everyone, room)
    lives = [tree.branches[each] for each in everyone]
    cells = [(lanes[each.species], at) for each in lives for at in range(each.born, each.last + 1)]
    assert len(set(cells)) == len(cells)
    assert (len(set(lanes.values())) < len(everyone)) == (room == 3)


def test_the_main_line_is_connected(file):
    tree = tree_of(file)
    everyone = tree.between(0, 39)
    main = tree.main_line(everyone, 39, 2)
    assert set(tree.between(39, 39)) <= set(main) < set(everyone)
    assert {tree.branches[each].parent for each in main} <= {NOBODY, *main}


@pytest.mark.parametrize("generation", [0, 7, 8, 39])
def test_shares_are_those_of_their_generations_settings(file, generation):
    shares = trace_shares(file, generation)
    featured = file.records(generation, generation)[0].featured
    assert shares.species.tolist() == featured["species"].tolist()
    assert shares.steps[0].values.tolist() == featured["size"].tolist()
    assert shares.steps[-1].values.sum() == (24 if generation < 7 else 31)


def test_genes_made_by_hand_get_numbers_that_nothing_else_has(file):
    taken = {
        number
        for past in rebuild_span(file, 0, 39)
        for number in past.population.graphs.connections["innovation"].tolist()
    }
    breeder = HandBreeder(np.random.default_rng(0))
    breeder.follow(file)
    parent = trace_birth(file, 0, 0).child
    for wish in ("it gains a node", "it gains a node", "it gains a connection"):
        birth, _ = breeder.mutate(operators_at(file, 0), parent, wish)
        new = set(Mutation.of(birth).new.connections)
        assert new
        assert not new & taken
        taken |= new
        parent = birth.child


@pytest.fixture(scope="module")
def maze(tmp_path_factory):
    return RunFile(played(small("maze"), 6, tmp_path_factory.mktemp("maze") / "run").writer.path)


def test_under_novelty_each_species_counts_once(maze):
    assert (History(maze.records()).featured["size"] == 0).any()
    assert sum(branch.genomes for branch in tree_of(maze).branches.values()) == 6 * 24
    assert max(len(branch.sizes) for branch in tree_of(maze).branches.values()) <= 6


def test_under_novelty_a_birth_shows_the_real_fitness(maze):
    before, rows = (rebuild_generation(maze, at).genome_rows(2) for at in (4, 5))
    row = rows[rows["born"] == 5][0]
    birth = trace_birth(maze, int(row["genome"]), 5)
    fitness = dict(before[["genome", "fitness"]].tolist())
    assert [each.fitness for each in birth.parents] == [fitness[each.id] for each in birth.parents]
    assert birth.child.fitness == row["fitness"]
    assert "novelty" in birth.method
    assert "novelty" in trace_shares(maze, 4).rule


def test_parents_from_the_map_may_be_older_than_the_last_generation(tmp_path):
    experiment = small("maze-fitness").with_algorithm("map-elites")
    played(experiment.changed({"population.size": 12}), 8, tmp_path / "map.neatlab")
    run = RunFile(tmp_path / "map.neatlab")
    past = rebuild_generation(run, 7)
    parents = []
    for id in past.population.members["id"].tolist():
        birth = trace_birth(run, id, 7)
        check_birth(birth, past.genome(id).parents, experiment.settings)
        parents += birth.parents
    assert min(parent.born for parent in parents) < 6
    assert np.isfinite([parent.fitness for parent in parents]).all()
