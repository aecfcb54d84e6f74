"""A person scores a run by picking, and the run is stored like any other."""

from dataclasses import replace

import av
import numpy as np
import pytest
from building import continued, played, story
from PIL import Image

from neatlab.core.errors import FileError, SettingsError
from neatlab.engine.person import PersonsPicks
from neatlab.exchange.exports import export
from neatlab.exchange.film import ancestry
from neatlab.exchange.picture_file import save_picture
from neatlab.execution.executors import Executor
from neatlab.runs.ancestry import trace_ancestors
from neatlab.runs.births import trace_birth
from neatlab.runs.branching import branch
from neatlab.runs.forking import fork
from neatlab.runs.rewind import rebuild_generation
from neatlab.runs.run import Run
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.patterns.painting import paint

PICTURES = replace(load_preset("pictures"), seed=1)
CLICKS = [[3, 8], [5], [5], [0, 14], [7]]
EDITS = {2: {"interactive.change": 0.9}, 3: {"interactive.change": 0.3}}


def person(clicks=CLICKS):
    return PersonsPicks(Executor(), lambda setup, population, stop: clicks[setup.generation])


def bred(path, clicks=CLICKS, edits=EDITS, experiment=PICTURES):
    continued(Run.start(experiment, person(clicks), path), len(clicks), edits)
    return RunFile(path)


def pictures(file, generation):
    past = rebuild_generation(file, generation)
    genomes = [past.genome(id) for id in past.population.members["id"]]
    return np.array([paint(file.agent(each, generation).network, 16) for each in genomes], int)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return bred(tmp_path_factory.mktemp("pictures") / "whole.neatlab")


def test_the_picks_are_the_only_parents(whole):
    population = rebuild_generation(whole, 1).population
    assert set(population.parents.ravel()) == {-1, 3, 8}
    assert (population.parents >= 0).all(axis=1).any()  # some children have both


def test_a_pick_keeps_its_place_among_its_children(whole):
    is_same = (pictures(whole, 1) == pictures(whole, 2)).all(axis=(1, 2, 3))
    assert np.flatnonzero(is_same).tolist() == [5]


def test_all_may_be_picked_at_once(tmp_path):
    file = bred(tmp_path / "all", [range(15), [0]])
    assert rebuild_generation(file, 1).population.members["born"].tolist() == [1] * 15


def test_the_champion_is_the_last_pick(whole):
    assert whole.champion().origin.genome == 4 * 15 + 7


def test_wild_children_differ_more_than_tame_ones(tmp_path):
    differences = []
    for change in (0, 1):
        file = bred(tmp_path / str(change), [[2], [0]], {1: {"interactive.change": change}})
        differences.append(np.abs(pictures(file, 1) - pictures(file, 0)[2]).mean())
    assert differences[1] > 2 * differences[0] > 0


def test_each_ancestor_was_picked(whole):
    line = trace_ancestors(whole, whole.champion().origin.genome, 4)
    assert len(line) >= 3
    assert all(each.genome.id % 15 in CLICKS[each.genome.born] for each in line)


def test_every_birth_is_traced_to_its_parents(whole):
    past = rebuild_generation(whole, 4)
    for id in past.population.members["id"][1:-1].tolist():
        parents = trace_birth(whole, id, 4).parents
        assert [parent.id for parent in parents] == past.genome(id).parents


@pytest.mark.parametrize("how", ["resumed", "forked"])
def test_a_run_goes_on_bit_for_bit(whole, how, tmp_path):
    path = tmp_path / how
    file = bred(path, CLICKS[:2]) if how == "resumed" else fork(whole, 1, path)
    continued(Run.resume(file, person()), 5, EDITS if how == "resumed" else None)
    assert story(path) == story(whole.path)


def test_an_exported_preset_repeats_the_clicks_with_nobody_there(whole, tmp_path):
    export(whole, tmp_path / "again.toml")
    run = Run.start(load_preset(tmp_path / "again.toml"), Executor(), tmp_path / "again")
    run.close(run.finish())
    assert story(tmp_path / "again") == story(whole.path)


@pytest.mark.parametrize("generation", [0, 2])
def test_a_branch_is_the_run_that_the_other_click_would_have_made(whole, generation, tmp_path):
    made = branch(whole, generation, [9], {"interactive.change": 0.1}, tmp_path / "branch")
    clicks = [*CLICKS[:generation], [9], [1]]
    continued(Run.resume(made, person(clicks)), len(clicks))
    bred(tmp_path / "direct", clicks, EDITS | {generation + 1: {"interactive.change": 0.1}})
    assert story(made.path) == story(tmp_path / "direct")


def test_a_branch_of_a_repeated_run_drops_its_listed_clicks(tmp_path):
    played(PICTURES.changed({"pictures.clicks": CLICKS}), 3, tmp_path / "listed")
    made = branch(RunFile(tmp_path / "listed"), 1, [9], {}, tmp_path / "branch")
    assert made.champion().origin.genome == 15 + 9


def test_a_saved_picture_can_begin_a_new_run(whole, tmp_path):
    network = whole.champion().network
    file = bred(tmp_path / "founded", [[0], [1]], {}, replace(PICTURES, founders=(network,)))
    assert np.abs(pictures(file, 0)[0] - paint(network, 16)).max() <= 1


def test_a_run_with_nobody_to_click_is_refused_before_it_has_a_file(tmp_path):
    with pytest.raises(SettingsError, match="only in the window"):
        Run.start(PICTURES, Executor(), tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_resume_with_nobody_to_click_is_refused(whole):
    with pytest.raises(SettingsError, match="only in the window"):
        Run.resume(whole, Executor())


@pytest.mark.parametrize("clicks", [[[15]], [[0], []]])
def test_a_click_beside_the_grid_is_refused(clicks):
    with pytest.raises(SettingsError, match="one or more places from 0 to 14"):
        played(PICTURES.changed({"pictures.clicks": clicks}), 2)


@pytest.mark.parametrize("side", [0, -5, 4097])
def test_a_size_past_the_limits_leaves_no_file(whole, side, tmp_path):
    with pytest.raises(FileError, match="1 to 4,096 pixels"):
        save_picture(whole.champion().network, tmp_path / "picture.png", side)
    assert list(tmp_path.glob("*.png")) == []


def test_a_morph_begins_as_the_ancestor_and_ends_as_the_descendant(whole):
    line = trace_ancestors(whole, whole.champion().origin.genome, 4)
    first, last = (whole.agent(line[end].genome, 4).network for end in (0, -1))
    for share, network in enumerate((first, last)):
        morph = np.asarray(ancestry.morphed(first, last, share, 32), int)
        assert np.abs(morph - paint(network, 32)).max() <= 2


def test_the_film_leads_from_the_first_pick_to_the_last(tmp_path):
    file = bred(tmp_path / "run", [[3], [5]])
    export(file, tmp_path / "film.mp4")
    with av.open(tmp_path / "film.mp4") as film:
        first, *_, last = film.decode(video=0)
        ends = [frame.to_image().crop((0, 0, 720, 720)) for frame in (first, last)]
    wanted = [Image.fromarray(paint(file.champion(at).network, 720)) for at in (0, 1)]
    errors = [[np.abs(np.array(a, int) - np.array(b)).mean() for b in wanted] for a in ends]
    assert np.argmin(errors, axis=1).tolist() == [0, 1]
    assert np.diag(errors).max() < 8
