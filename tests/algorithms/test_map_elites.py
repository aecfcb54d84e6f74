import numpy as np
import pytest
from building import Breeder, played, small, weight_sum

import neatlab
from neatlab.algorithms.map_elites.archive import Archive
from neatlab.algorithms.map_elites.events import EMPTY, MapBegun, map_at
from neatlab.algorithms.map_elites.line import most_alike, move_towards
from neatlab.core.errors import SettingsError
from neatlab.runs.ancestry import trace_ancestors
from neatlab.runs.rewind import rebuild_generation
from neatlab.storage.run_file import RunFile

MAP = {"map.side": 6, "population.size": 20}


def on_a_map(preset, changes=()):
    return small(preset).with_algorithm("map-elites").changed(MAP | dict(changes))


def test_each_cell_holds_the_first_of_its_best_genomes():
    rng = np.random.default_rng(0)
    breeder = Breeder("map-elites", MAP)
    archive, plain = Archive.empty(breeder.population), {}
    for _ in range(12):
        population = breeder.population
        cells, scores = rng.integers(36, size=20), rng.choice([0, 1, 2, 3, np.nan, np.inf], 20)
        before = dict(plain)
        for id, cell, score in zip(population.members["id"], cells, scores, strict=True):
            if score > plain.get(cell, (-1,))[0]:
                plain[cell] = score, id
        archive, entrants = archive.with_entries(population, cells, scores)
        held = zip(archive.scores, archive.elites.members["id"], strict=True)
        assert dict(zip(archive.cells, held, strict=True)) == plain
        assert set(cells[entrants]) == {cell for cell in plain if plain[cell] != before.get(cell)}
        breeder.step()


def test_elites_that_score_infinity_are_likeliest_to_breed():
    elites = Breeder("map-elites", {"population.size": 4}).population
    archive = Archive(elites, np.arange(4), np.array([0, np.inf, 1, 2]), np.zeros(4, int))
    assert archive.chances(2, 1).argmax() == 1


def test_elites_that_lead_their_neighbours_breed_most_until_they_tire():
    elites = Breeder("map-elites", {"population.size": 25}).population
    scores = np.where(np.arange(25) == 7, 1.0, 0.0)
    archive = Archive(elites, np.arange(25), scores, np.zeros(25, int))
    assert archive.chances(5, 0) == pytest.approx([1 / 25] * 25)
    assert archive.chances(5, 1)[7] > 0.99
    assert archive._replace(children=scores * 1e9).chances(5, 1)[7] < 0.01
    at_the_frontier = Archive(elites, np.arange(25), np.zeros(25), np.zeros(25)).chances(10, 1)
    assert at_the_frontier[24] > at_the_frontier[0]


def test_a_child_moves_along_the_line_in_the_genes_that_its_mate_shares():
    breeder = Breeder("neat", {"mutation.add_node": 0.5, "population.size": 12})
    for _ in range(4):
        breeder.step()
    graphs = breeder.population.graphs
    parents, mates, amounts = np.arange(12), np.arange(12)[::-1].copy(), np.linspace(-1, 2, 12)
    children = graphs.take(parents)
    move_towards(children, graphs, mates, amounts)
    for child, (mate, amount) in enumerate(zip(mates, amounts, strict=True)):
        genomes = graphs.graph(child), graphs.graph(mate), children.graph(child)
        for kind, name, number in ((0, "key", "bias"), (1, "innovation", "weight")):
            ours, theirs, moved = (dict(each[kind][[name, number]].tolist()) for each in genomes)
            plain = {at: own + amount * (theirs.get(at, own) - own) for at, own in ours.items()}
            assert moved == pytest.approx(plain)
    twins = graphs.take(np.array([0, 1, 2, 0]))
    assert most_alike(twins, np.array([0]), np.array([[0, 1, 3, 2]])).tolist() == [3]


def test_parents_come_from_the_map():
    breeder, oldest = Breeder("map-elites", MAP), 0
    for generation in range(1, 15):
        breeder.step(weight_sum)
        elites = breeder.state.archive.elites.members
        assert len(elites) <= 36
        parents = np.isin(elites["id"], breeder.population.parents)
        assert set(breeder.population.parents.ravel()) <= {-1, *elites["id"]}
        oldest = max(oldest, generation - elites["born"][parents].min())
    assert oldest > 3


def test_a_stored_run_gives_back_every_elite_of_its_map(tmp_path):
    run = played(on_a_map("maze-fitness"), 60, tmp_path / "run.neatlab")
    file, history = RunFile(tmp_path / "run.neatlab"), run.history
    for generation in (0, 31, 59):
        archive = rebuild_generation(file, generation).search.archive
        told = map_at(history.events, history.featured, generation)
        assert np.flatnonzero(told.elites != EMPTY).tolist() == archive.cells.tolist()
        rows = history.featured[told.held]
        assert rows["genome"].tolist() == archive.elites.members["id"].tolist()
    saved = neatlab.read(file.path)
    table = saved.map
    assert list(saved.population(59)[0].behaviour) == ["x", "y"]
    for place, row in enumerate(rows):
        agent = file.agent_of_row(row)
        scene = agent.task.scene()
        scene.begin(agent.network, agent.episode.seed)
        for _ in range(row["steps"]):
            scene.advance()
        x, y = scene._playthrough.behaviour().values()
        assert abs(x - table["x"][place]) <= 280 / 12 + 1e-3
        assert abs(y - table["y"][place]) <= 170 / 12 + 1e-3
    line = [each.genome for each in trace_ancestors(file, 59 * 20 + 3, 59)]
    assert line[0].born == 0
    assert [each.parents[0] for each in line[1:]] == [each.id for each in line[:-1]]
    summary = run.summary("stopped").map
    assert summary.qd_score == pytest.approx(table["score"].sum())
    assert summary.coverage == history.last.statistics["coverage"] == len(rows) / 36


def test_new_rules_begin_a_new_map_over_the_new_ranges(tmp_path):
    walls = [[0, 0, 400, 0], [400, 0, 400, 200], [400, 200, 0, 200], [0, 200, 0, 0]]
    path = tmp_path / "run.neatlab"
    history = played(on_a_map("maze-fitness"), 8, path, {5: {"maze.walls": walls}}).history
    begun = [(at, event.ranges) for at, event in history.events if isinstance(event, MapBegun)]
    assert begun == [(0, [[0, 280], [0, 170]]), (5, [[0, 400], [0, 200]])]
    told = map_at(history.events, history.featured, 7)
    assert history.featured["generation"][told.held].min() >= 5
    assert len(told.held) / 36 == history.value("coverage", 7)
    assert rebuild_generation(RunFile(path), 6).search.ranges.tolist() == begun[1][1]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"map.measures": [0, 2]}, "the task has 2: x, y"),
        ({"map.measures": [1, 1]}, "two different"),
        ({"map.ranges": [[1, 0], [0, 1]]}, "low, high"),
        ({"map.side": 101}, "2 to 100"),
    ],
)
def test_a_map_that_cannot_be_is_refused(changes, words):
    with pytest.raises(SettingsError, match=words):
        played(on_a_map("maze-fitness", changes), 1)
