import numpy as np
import plain_games
import pytest
from building import continued, small
from playing import action_of, champion, outcomes_of, random_players

from neatlab.core.errors import SettingsError
from neatlab.execution.executors import Executor
from neatlab.runs.run import Run
from neatlab.storage.run_file import RunFile
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.race.game import Race
from neatlab.tasks.games.race.layouts import TRACKS, random_track
from neatlab.tasks.games.race.track import FIELD

CIRCLE = [[80 + 40 * np.cos(turn), 50 + 40 * np.sin(turn)] for turn in np.arange(24) * np.pi / 12]


def compare(game, seed, choose, heading=None):
    """Play the compiled and the plain race side by side. Crashes may differ by centimetres."""
    ours, plain = Playthrough(game, seed), plain_games.Race(game.settings, game.track_for(seed))
    if heading:
        ours.state.heading = plain.heading = heading
        ours.act(np.zeros(2))
        plain.step((0, 0))
    while not ours.is_over and not plain.ending:
        assert ours.inputs == pytest.approx(plain.observe())
        action = choose(ours)
        ours.act(action)
        plain.step(action)
        assert ours.state.score == pytest.approx(plain.score)
        assert ours.ending == plain.ending or plain.clearance == pytest.approx(1, abs=0.1)
    return ours


@pytest.mark.parametrize("options", [{}, {"track": "random", "width": 7, "grip": 9, "reach": 150}])
def test_the_kernels_follow_the_plain_rules(options):
    game, endings = Race.with_options(seconds=5, **options), set()
    for seed, network in enumerate([champion("race").network, *random_players(game, 5)]):
        controller = network.controller()

        def choose(ours, controller=controller):
            return action_of(game, controller, ours.inputs)

        endings.add(compare(game, seed, choose).ending)
    assert endings >= {"left the road", "stalled"}


def test_a_car_that_drives_backwards_follows_the_plain_rules():
    ours = compare(Race.with_options(track="oval"), 0, lambda _: np.array([0.0, 0.2]), heading=3.15)
    assert (ours.ending, ours.state.steps) == ("stalled", 121)
    assert ours.state.score < -0.05


def test_par_is_what_the_grip_allows():
    game = Race.with_options(points=CIRCLE, grip=10, engine=40, top_speed=90, seconds=600)
    assert game.threshold == pytest.approx(600 * (10 * 40) ** 0.5 / (2 * np.pi * 40), rel=0.01)


def test_the_champion_needs_its_brakes():
    network = champion("race").network
    games = Race.with_options(), Race.with_options(brakes=0)
    with_them, without = (outcomes_of(g, [network], [0], g.step_limit).results[0] for g in games)
    assert with_them["score"] > games[0].threshold
    assert without["score"] < 0.5


@pytest.mark.parametrize("width", [5, 14])
def test_every_track_is_sound_at_any_width(width):
    tracks = [Race.with_options(track=name, width=width).track_for(0) for name in TRACKS]
    tracks += [random_track(seed, width) for seed in range(100)]
    for track in tracks:
        edges = np.vstack([track.line(-width / 2), track.line(width / 2)])
        assert ((edges > 0) & (edges < FIELD)).all()
    assert len({track.length for track in tracks}) == len(tracks)
    assert {np.sign(track.curvature.sum()) for track in tracks} == {-1, 1}


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([[20, 20], [140, 80], [140, 20], [20, 80]], r"crosses itself near \(8\d|7\d, "),
        ([[20, 20], [80, 46], [140, 20], [140, 80], [80, 54], [20, 80]], "runs into itself"),
        ([[70, 50], [76, 50], [73, 55]], "is too tight for a width of 10"),
        ([[20, 50], [80, 50], [140, 50]], "crosses itself"),
        ([[20, 20], [140, 80]], "needs 3 to 60 points"),
        (CIRCLE * 3, "needs 3 to 60 points"),
        ([*CIRCLE, CIRCLE[0]], r"two points in a row lie at \(120, 50\)"),
        ([[20, 20], [140, 20], [80, 150]], r"\(80, 150\) lies outside the field"),
        ([[0, 0], [160, 100]] * 30, "past the limit of 2,000"),
        ([20, 20, 30], "expected a list of lists of 2 numbers"),
    ],
)
def test_an_impossible_track_is_refused_with_the_reason(points, message):
    with pytest.raises(SettingsError, match=f"race.points: .*({message})"):
        Race.with_options(points=points)


def test_a_run_keeps_only_the_valid_edits_of_its_track(tmp_path):
    run = Run.start(small("race", {"race.seconds": 5}), Executor(), tmp_path / "run.neatlab")
    run.step()
    with pytest.raises(SettingsError, match="crosses itself"):
        run.edit({"race.points": [[20, 20], [140, 80], [140, 20], [20, 80]]})
    continued(run, 4, {2: {"race.points": CIRCLE}, 3: {"race.track": "random"}})
    records = list(RunFile(tmp_path / "run.neatlab").records())
    edited = [[edit.key for edit in record.edits] for record in records]
    assert edited == [[], [], ["race.points"], ["race.track"]]
    assert not run.state.spec.is_exact
    resumed = Run.resume(RunFile(tmp_path / "run.neatlab"), Executor())
    assert resumed.state.experiment.settings == run.state.experiment.settings
    continued(resumed, 5)
