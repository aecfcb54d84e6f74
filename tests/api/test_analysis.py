import math
import shutil
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from building import FIXTURES, IS_WINDOWS, ROOT, own_workers, played, random_network, small, story

import neatlab
from neatlab.api.individual import Individual
from neatlab.engine.agent import Agent
from neatlab.execution.executors import Executor
from neatlab.network.activations import ACTIVATIONS, activate
from neatlab.runs.run import Run

OLD = FIXTURES / "version-1"
CASES = [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_a_run_reads_as_it_was_played(tmp_path):
    edits = {3: {"population.size": 30}}
    original = played(small("xor"), 6, tmp_path / "run", edits)
    run = neatlab.read(tmp_path / "run")
    history = run.history
    assert {len(column) for column in history.values()} == {6} == {run.generations}
    assert history["population"].tolist() == [24] * 3 + [30] * 3
    assert history["edits"].tolist() == ["", "", "", "population.size = 30", "", ""]
    assert (run.settings["population.size"], run.seed, run.stop_reason) == (30, 1, "stopped")
    assert run.champion.id == original.champion.origin.genome
    for generation in (0, 4, -1):
        members = run.population(generation)
        fitness = [member.fitness for member in members]
        assert fitness == sorted(fitness, reverse=True)
        assert np.mean(fitness) == pytest.approx(history["mean_fitness"][generation])
        right = [sum(member.act(case) == (sum(case) == 1) for case in CASES) for member in members]
        assert right == [member.score for member in members]
    species = run.species
    is_last = species["generation"] == 5
    sizes = dict(zip(species["species"][is_last], species["size"][is_last], strict=True))
    assert sizes == {
        one.species: [m.species for m in members].count(one.species) for one in members
    }
    for wrong in (6, -7, 1.5, "last"):
        with pytest.raises(neatlab.NeatlabError, match="has generations 0 to 5"):
            run.population(wrong)


def test_a_run_that_is_being_written_reads_as_it_stood(tmp_path):
    writing = Run.start(small("snake"), Executor(), tmp_path / "run")
    writing.save()
    empty = neatlab.read(tmp_path / "run")
    writing.step()
    writing.save()
    first_champion = writing.champion.origin.genome
    early = neatlab.read(tmp_path / "run")
    while writing.champion.origin.genome == first_champion:
        writing.step()
    writing.close("stopped")
    assert (early.generations, early.stop_reason, early.champion.id) == (1, None, first_champion)
    assert len(empty.history["generation"]) == len(empty.species["size"]) == 0
    with pytest.raises(neatlab.NeatlabError, match="no finished generation"):
        empty.population(0)


@pytest.mark.parametrize("seed", range(10))
def test_a_graph_holds_all_that_its_network_computes(seed):
    rng = np.random.default_rng(seed)
    lander = neatlab.load(ROOT / "resources" / "champions" / "lunar-lander.json").agent
    genome = Individual(Agent(lander.task, lander.spec, random_network(rng, 8, 4), lander.origin))
    graph = genome.graph
    forward = nx.DiGraph([edge[:2] for edge in graph.edges(data="recurrent") if not edge[2]])
    forward.add_nodes_from(graph)
    values = dict.fromkeys(graph, 0.0)
    for inputs in rng.normal(size=(3, 8)):
        before = dict(values)
        for key in nx.topological_sort(forward):
            node = graph.nodes[key]
            if node["kind"] in ("input", "bias"):
                values[key] = 1 if key < 0 else (inputs[key] - node["offset"]) / node["spread"]
                if node.get("squashed"):
                    values[key] = np.sign(values[key]) * np.log1p(abs(values[key]))
                continue
            total = node["bias"] + sum(
                gene["weight"] * (before if gene["recurrent"] else values)[source]
                for source, _, gene in graph.in_edges(key, data=True)
            )
            values[key] = activate(ACTIVATIONS.index(node["activation"]), total)
        outputs = [values[key] for key, kind in graph.nodes(data="kind") if kind == "output"]
        assert genome(inputs) == pytest.approx(outputs)


@pytest.mark.parametrize(
    "name", ["options.neatlab", "catch.neatlab", "ga.neatlab", "arms.neatstudy"]
)
def test_a_released_file_is_read_without_being_changed(name, tmp_path):
    (folder := tmp_path / "kept").mkdir()
    path = shutil.copy(OLD / name, folder / name)
    path.chmod(0o444)
    before = path.read_bytes(), folder.stat().st_mtime_ns
    found = neatlab.read(path)
    if isinstance(found, neatlab.SavedRun):
        assert len(found.population(-1)) == found.history["population"][-1]
        assert found.champion.validation_score.mean == found.history["champion_score"][-1]
    else:
        assert found.results["episodes.heats"].tolist() == [0, 0, 1, 1]
        assert found.results["score"].tolist() == [t.champion.test_score.mean for t in found.trials]
    assert (path.read_bytes(), folder.stat().st_mtime_ns) == before


@pytest.fixture
def original():
    run = neatlab.evolve("xor", {"population.size": 20, "run.generations": 5}, seed=1)
    return run.finish().run


def test_a_fork_without_an_edit_repeats_its_original(original):
    assert story(neatlab.fork(original, 2).finish().run) == story(original)


def test_a_fork_takes_an_edit(original, tmp_path):
    edited = neatlab.fork(original, 2, {"population.size": 9}, out=tmp_path / "fork")
    edited.finish()
    assert edited.history["population"].tolist() == [20, 20, 20, 9, 9]


def test_a_refused_fork_leaves_no_file(original, tmp_path):
    for at, settings in ((5, {}), (1.5, {}), (2, {"population.size": 0})):
        with pytest.raises(neatlab.NeatlabError):
            neatlab.fork(original, at, settings, out=tmp_path / "refused")
    assert not (tmp_path / "refused").exists()


def test_a_study_of_the_scripts_own_function_equals_single_runs(tmp_path):
    @neatlab.task(inputs=1, outputs=1)
    def near(network):
        return -abs(network([1])[0] - 0.25)

    limits = {"run.generations": 3}
    vary = {"algorithm": ["neat", "es"], "population.size": np.array([6, 10])}
    study = neatlab.study(near, limits, vary=vary, trials=1, seed=4, workers=1, out=tmp_path / "s")
    assert study.results["algorithm"].tolist() == ["neat", "neat", "es", "es"]
    assert study.curves["evaluations"][2::3].tolist() == [18, 30, 18, 30]
    alone = neatlab.evolve(
        near, limits | {"population.size": 10}, algorithm="es", seed=4, workers=1
    )
    alone.finish()
    trial = study.trials[-1]
    assert trial.curves["best_fitness"].tolist() == alone.history["best_fitness"].tolist()
    assert math.isclose(near.function(trial.champion), trial.summary.champion.score)
    assert neatlab.study(tmp_path / "s.neatstudy", imports=near).report == study.report
    assert own_workers() == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: neatlab.study([]), "at least one preset"),
        (lambda: neatlab.study("xor", trials=0), "above 0"),
        (lambda: neatlab.study("xor", vary={"algorithm": "es"}), "a list of values"),
        (lambda: neatlab.study("xor", vary={"population.size": []}), "List the values"),
        (lambda: neatlab.study("xor", vary={"population.sise": [3]}), "Did you mean"),
        (lambda: neatlab.study(OLD / "arms.neatstudy", trials=3), "goes on as planned"),
        (lambda: neatlab.read(OLD / "champion.json"), "neatlab.load"),
        (lambda: neatlab.read("missing.neatlab"), "There is no file"),
    ],
)
def test_a_mistake_is_refused_before_any_file_is_made(call, message, home):
    with pytest.raises(neatlab.NeatlabError, match=message):
        call()
    assert not home.exists()


def test_a_notebook_gets_pictures_in_which_names_stay_text(tmp_path):
    name, escaped = ("b&", "b&amp;") if IS_WINDOWS else ("<b>&", "&lt;b&gt;&amp;")  # Windows bans <
    run = neatlab.evolve("xor", {"run.generations": 4}, seed=1, out=tmp_path / name)
    next(iter(run))
    assert 'value="0.250"' in run._repr_html_()
    run.finish()
    assert escaped in run._repr_html_()
    assert run.champion._repr_svg_().count("<path") == run.champion.graph.number_of_edges()


def test_dir_lists_the_api_without_importing_it():
    script = "import neatlab, sys; names = dir(neatlab); assert 'numba' not in sys.modules"
    script += "; print(*(name for name in names if getattr(neatlab, name)))"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"evolve", "fork", "read", "study", "SavedRun"} < set(names)
