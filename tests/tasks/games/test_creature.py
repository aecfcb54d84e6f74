"""These tests cover the creature's rules, its bodies, their editing, and its runs."""

import math
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
from building import ROOT
from playing import outcomes_of, random_players

from neatlab.core.errors import SettingsError
from neatlab.exchange.contest import Entrant
from neatlab.exchange.diagram import diagram_of
from neatlab.execution.executors import Executor
from neatlab.runs import forking
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset
from neatlab.storage.run_file import RunFile
from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.editor import OverTheLimit
from neatlab.tasks.games.creature.figure import Pose, draw_keys
from neatlab.tasks.games.creature.game import Creature
from neatlab.tasks.games.creature.inheritance import carried_over, evolved_body
from neatlab.tasks.games.creature.rigidity import locked_muscles, missing_muscles
from neatlab.tasks.games.creature.templates import TEMPLATES
from neatlab.tasks.games.kit.crowd import GameCrowd
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.registry import task_from
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.seats import idle_network

DOG = TEMPLATES["dog"]
ARCH = {"joints": [[0, 0], [0.5, 0.6], [1, 0]], "bones": [[0, 1], [1, 2]], "muscles": [[0, 2]]}


def editor_of(**settings):
    return task_from("creature", settings).editor()


def size_of(body):
    return sum(math.dist(body.joints[a], body.joints[b]) for a, b in body.bones)


def played(game, steps, action=None):
    playthrough = Playthrough(game, 1)
    while playthrough.state.steps < steps and not playthrough.is_over:
        playthrough.act(np.zeros(len(game.outputs)) if action is None else action)
    return playthrough


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"bones": [[0, 1]], "muscles": [[0, 1]]}, "creature.bones: .* separate pieces"),
        ({"bones": [[0, 1], [1, 2], [2, 0]]}, "creature.bones: .* too rigid for any muscle"),
        ({"muscles": []}, "creature.muscles: .* no muscle"),
        ({"joints": [[0, 0], [1, 0.01], [1, 0]]}, "creature.joints: .*1 and 2, are in one place"),
        ({"muscles": [[0, 3]]}, "names joint 3, but the joints are numbered from 0 to 2"),
        ({"bones": [[0, 1], [2, 2]]}, "joins a joint to itself"),
        ({"head": 3}, "creature.head: The head is joint 3"),
        ({"head": 0}, "creature.head: .* on the ground"),
        ({"joints": []}, "creature.joints: .* no joints"),
        ({"joints": [[x / 4, 0] for x in range(31)]}, "at most 30 joints"),
        ({"muscles": [[0, 2]] * 25}, "at most 24 muscles"),
        ({"joints": [[0, 0], [math.nan, 1], [1, 0]]}, "creature.joints: expected"),
    ],
)
def test_a_body_that_cannot_work_is_refused_with_its_reason(changes, said):
    with pytest.raises(SettingsError, match=said):
        task_from("creature", ARCH | changes)


def test_joints_of_ones_own_take_the_templates_place():
    assert Creature.with_options(body="frog", **ARCH).outputs == ["muscle 0-2"]


def test_a_body_starts_on_the_ground_wherever_it_was_drawn():
    moved = [[x + 5, y - 3] for x, y in ARCH["joints"]]
    state = Playthrough(Creature.with_options(**ARCH | {"joints": moved}), 0).state
    assert [*state.x[:3], *state.y[:3]] == pytest.approx([-0.5, 0, 0.5, 0, 0.6, 0])


def test_a_runs_score_is_how_far_its_centre_has_come():
    state = played(Creature.with_options(), 300, np.array([1.0, -1, -1, 1])).state
    assert state.score == pytest.approx(state.x[:8].mean())
    assert abs(state.score) > 0.01


def test_a_jumps_score_is_the_greatest_height_of_its_lowest_joint():
    playthrough, heights = Playthrough(Creature.with_options(goal="jump", gravity=2), 1), []
    for step in range(90):
        playthrough.act(np.array([0, 1.0, 0, 1]) * (1 if step < 30 else -1))
        heights.append(playthrough.state.y[:8].min())
    assert playthrough.state.score == pytest.approx(max(heights))
    assert max(heights) > 0.3


def test_an_episode_ends_when_the_head_meets_the_ground():
    pole = ARCH | {"joints": [[0, 0], [0.5, 0.6], [3, 1.5]]}
    assert played(Creature.with_options(**pole, head=2), 300).ending == "hit its head"
    assert played(Creature.with_options(**pole), 300).ending == "finished"


def test_the_far_ray_sees_a_step_that_flat_ground_lacks():
    flat, steps = (Playthrough(Creature.with_options(ground=name), 0) for name in ("flat", "steps"))
    far = flat.game.inputs.index("ray: far")
    assert flat.inputs[far] == pytest.approx(1 - 1.35 / math.sin(math.radians(18)) / 5)
    assert steps.inputs[far] == pytest.approx(1 - 1.19 / math.sin(math.radians(18)) / 5)


@pytest.mark.parametrize("name", TEMPLATES)
def test_an_evolved_body_is_legal_and_no_larger(name):
    game = Creature.with_options(body=name, evolve_body=True)
    bodies = [evolved_body(network, game.settings) for network in random_players(game, 20)]
    assert len(set(bodies)) > 10
    for body in bodies:
        assert size_of(body) == pytest.approx(size_of(TEMPLATES[name]), abs=0.02)
        assert body._replace(head=-1).fault() is None


def test_the_evolved_body_is_the_one_that_plays():
    game = Creature.with_options(evolve_body=True)
    networks = random_players(game, 4)
    crowd = GameCrowd(game, networks, 1, 1)
    crowd.seek(1)
    for network, state in zip(networks, crowd.states, strict=True):
        points = evolved_body(network, game.settings).points
        built = np.column_stack([state.drawn_x, state.drawn_y])[:8]
        assert built == pytest.approx(points - points.mean(axis=0), abs=0.002)


def test_the_bodys_genes_are_not_drawn_in_the_network():
    task = task_from("creature", {"evolve_body": True})
    (network,) = random_players(task.game, 1)
    diagram = diagram_of(network, task.describe())
    outputs = [place.label for place in diagram.places.values() if place.x == 1]
    assert outputs == ["muscle 1-4", "muscle 0-5", "muscle 1-6", "muscle 2-7"]
    assert set(network.connections["target"][diagram.is_drawn]) <= set(diagram.places)


def test_pointing_at_an_output_lights_its_muscle_alone():
    playthrough, canvas = Playthrough(Creature.with_options(), 0), Canvas(800, 400, False)
    plain = playthrough.draw(canvas)
    for output, pair in enumerate(DOG.muscles):
        lit = playthrough.draw(canvas._replace(node=len(playthrough.inputs) + output)).pixels
        y, x = np.argwhere((lit != plain.pixels).any(axis=2)).mean(axis=0)
        middle = DOG.standing[list(pair)].mean(axis=0) * (1, -1)
        assert math.dist(plain.viewport.to_world((x, y)), middle) < 0.12


def test_the_flag_stands_at_the_record():
    playthrough, canvas = Playthrough(Creature.with_options(), 0), Canvas(800, 400, False)
    plain, flagged = playthrough.draw(canvas), playthrough.draw(canvas._replace(record=2.5))
    pole = (flagged.pixels != plain.pixels).any(axis=2).sum(axis=0).argmax()
    assert plain.viewport.to_world((pole, 0))[0] == pytest.approx(2.5, abs=0.05)


def test_the_keys_of_crossed_muscles_stand_apart():
    cross, brush = Body(((0, 0), (1, 1), (0, 1), (1, 0)), (), ((0, 1), (2, 3))), Mock()
    draw_keys(brush, cross, Pose.as_drawn(cross), radius=0.06)
    assert math.dist(*(call.args[1] for call in brush.text.call_args_list)) > 0.12


def test_a_bone_from_the_middle_of_another_splits_that():
    changes = editor_of(**ARCH).add((0.25, 0.3), (0, 1))
    assert changes["joints"][3:] == ((0.25, 0.3), (0, 1))
    assert changes["bones"] == ((1, 2), (0, 3), (3, 1), (3, 4))


def test_erasing_a_joint_renumbers_the_rest():
    body = Body(**editor_of().erase(DOG.joints[1], 0.1))
    assert (body.muscles, body.head) == (((0, 4), (1, 6)), 2)
    assert body.bones == ((0, 1), (1, 2), (0, 3), (3, 4), (1, 5), (5, 6))


def test_a_muscle_takes_the_place_of_a_bone():
    changes = editor_of(**ARCH).add_muscles([(1, 0), (2, 0), (1, 1)])
    assert (changes["bones"], changes["muscles"]) == (((1, 2),), ((0, 2), (1, 0)))


def test_a_gesture_past_a_limit_names_the_limit():
    chain = [[joint, joint + 1] for joint in range(29)]
    editor = editor_of(joints=[[x / 4, 0] for x in range(30)], bones=chain, muscles=[[0, 2]])
    with pytest.raises(OverTheLimit, match="at most 30 joints"):
        editor.add((0, 0), (0, 1))


def test_a_muscle_across_a_rigid_frame_is_locked():
    assert locked_muscles(DOG._replace(muscles=(*DOG.muscles, (0, 3)))) == [(0, 3)]


def test_each_loose_hinge_is_offered_one_muscle():
    assert missing_muscles(DOG) == []
    assert missing_muscles(DOG._replace(muscles=DOG.muscles[:3])) == [(2, 7)]
    assert len(missing_muscles(DOG._replace(muscles=()))) == 4


@pytest.mark.parametrize("evolve_body", [False, True])
def test_old_muscles_work_as_before_in_an_edited_body(evolve_body):
    old = Creature.with_options(evolve_body=evolve_body)
    edited = editor_of(**editor_of().erase(DOG.joints[5], 0.1)).add_muscles([(4, 5)])
    new = Creature.with_options(**edited, evolve_body=evolve_body)
    (network,) = random_players(old, 1)
    carried = carried_over(network, old.settings, new.settings)
    carried.check()
    inputs = dict(zip(old.inputs, np.random.default_rng(0).normal(size=22), strict=True))
    gone = "length: muscle 0-5", "touch: joint 5"
    kept = [value for name, value in inputs.items() if name not in gone]
    links = network.connections
    gone_keys = [*map(old.inputs.index, gone), 22 + 1, 22 + 4 + 10, 22 + 4 + 11][
        : 3 + 2 * evolve_body
    ]
    links["weight"][np.isin(links["source"], gone_keys)] = 0
    before, after = replace(network).controller(), carried.controller()
    before.step(np.array(list(inputs.values())))
    after.step(np.insert(kept, 13, 9.0))  # the new muscle's length
    assert after.outputs[:3] == pytest.approx(before.outputs[[0, 2, 3]])
    assert (carried.inputs, carried.outputs) == (len(new.inputs), len(new.outputs))


def test_nothing_is_carried_over_to_another_creature():
    dog, arch = task_from("creature", {}), task_from("creature", ARCH)
    assert carried_over(idle_network(dog.describe()), dog.settings, arch.settings) is None


def test_genes_start_again_in_a_body_that_was_opened_as_it_evolved():
    old = Creature.with_options(evolve_body=True)
    (network,) = random_players(old, 1)
    body = evolved_body(network, old.settings)._replace(head=-1)
    new = Creature.with_options(**body._asdict(), evolve_body=True)
    again = evolved_body(carried_over(network, old.settings, new.settings), new.settings)
    assert again.points == pytest.approx(body.points, abs=0.002)


def experiment(**changes):
    changes = {f"creature.{field}": value for field, value in changes.items()}
    return replace(load_preset("creature").changed(changes | {"population.size": 30}), seed=1)


def test_the_dog_learns_to_run():
    run = Run.start(experiment(), Executor(), None)
    for _ in range(60):
        run.step()
    results = outcomes_of(Creature.with_options(), [run.state.champion.network], range(10), 300)
    assert results.results["score"].mean() > 3


def test_a_run_with_edits_repeats_resumes_and_forks_bit_for_bit(tmp_path):
    moved = editor_of().move(3, (1.1, 1.5))
    edits = {
        2: {"creature.gravity": 5.0, "creature.ground": "hills"},
        4: {f"creature.{field}": value for field, value in moved.items()},
    }

    first, second, third = (tmp_path / f"{name}.neatlab" for name in "abc")

    def evolved(path, until):
        if path.exists():
            run = Run.resume(RunFile(path), Executor())
        else:
            run = Run.start(experiment(evolve_body=True), Executor(), path)
        while run.state.generation < until:
            run.edits.add(edits.get(run.state.generation, {}))
            run.step()
        run.close("stopped")
        return [each.results.evaluations.tobytes() for each in RunFile(path).outcomes(0, until - 1)]

    whole = evolved(first, 6)
    assert len(set(whole)) == 6
    assert evolved(second, 3) == whole[:3]
    assert evolved(second, 6) == whole
    forking.fork(RunFile(first), 3, third)
    assert evolved(third, 6) == whole
    assert RunFile(third).champion().task.settings.joints[3] == (1.1, 1.5)


def test_the_example_dog_does_not_race_in_another_body():
    dog = load_champion(ROOT / "resources" / "champions" / "creature.json")
    biped = replace(dog, task=task_from("creature", {"body": "biped"}))
    with pytest.raises(SettingsError, match="other inputs or outputs"):
        Entrant("Example", dog).beside(biped)


def test_the_example_dog_keeps_its_gait_under_finer_substeps():
    dog = load_champion(ROOT / "resources" / "champions" / "creature.json")
    results = outcomes_of(Creature.with_options(substeps=40), [dog.network], range(20), 300).results
    assert results["score"].mean() > 0.8 * dog.test.mean


def test_a_body_that_is_drawn_flat_has_a_fitness_of_ordinary_size():
    game = Creature.with_options(**ARCH | {"joints": [[0, 0], [0.5, 1e-6], [1, 0]]})
    results = outcomes_of(game, random_players(game, 10), range(3), 300).results
    assert abs(results["fitness"]).max() < 1000


def test_a_click_on_the_rim_of_the_head_takes_the_head():
    assert editor_of().joint_at((1.2, 1.5), 0.01) == 3
