"""Measure self-play with no preset, on seeds 1 to 5: python benchmarks/two_players.py [NAME...]

Times are processor time on one core, with compiling left out.
"""

import runpy
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from reporting import main, report

from neatlab.api.script_code import ScriptCode
from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.testing import fresh_seeds
from neatlab.engine.self_play.matches import play_match
from neatlab.execution.executors import Executor
from neatlab.runs.run import Run
from neatlab.tasks.games.kit.playthrough import Playthrough, action_of
from neatlab.tasks.seats import COACH

ROOT = Path(__file__).parent.parent
SEEDS = range(1, 6)


def pong() -> None:
    """Count the balls that a champion returns in 40 games against itself."""
    definition = runpy.run_path(str(ROOT / "examples" / "pong.py"))["Pong"]
    game = definition.with_options()
    for seed, champion, seconds in _champions(definition, 120):
        returned = missed = 0
        for start in fresh_seeds(seed, count=40).tolist():
            match = Playthrough(game, start, champion.network)
            controller = champion.network.controller()
            while not match.is_over:
                match.act(action_of(game, controller, match.inputs))
            returned += match.state.returns.sum()
            missed += match.ending is not None
        share = returned / (returned + missed)
        report(f"Pong, seed {seed}, after {seconds:.1f} s, percent returned", 100 * share)


def tic_tac_toe() -> None:
    """Count a champion's wins against a random player, in 500 games from each seat."""
    for seed, champion, seconds in _champions("classic/tictactoe-v3", 1000):
        players, starts = (champion.network, COACH), fresh_seeds(seed, count=500)
        tally = play_match(Executor(), champion.task, champion.spec, *players, starts).tally
        what = f"Tic-tac-toe, seed {seed}, after {seconds:.0f} s, percent won"
        report(what, 100 * tally.wins / tally.games)


def long_run() -> None:
    """Time each fifth of a recorded run whose games stay short, so that only the rest can grow."""
    changes = {"population.size": 9, "episodes.limit": 40, "episodes.validation_share": 0.5}
    with TemporaryDirectory() as folder:
        run = _started("volley", 1, changes | {"self_play.games": 4}, Path(folder, "run.neatlab"))
        for fifth in range(1, 6):
            milliseconds = _seconds_for(run, 1000)
            champions = len(run.history.champion_changes)
            report(f"Up to generation {fifth},000 and champion {champions}, ms each", milliseconds)
        run.close("stopped")


def _champions(what: Any, generations: int) -> Iterator[tuple[int, Agent, float]]:
    for seed in SEEDS:
        run = _started(what, seed, {}, None)
        seconds = _seconds_for(run, generations - 1)
        assert run.champion is not None
        yield seed, run.champion, seconds


def _started(what: Any, seed: int, changes: dict[str, Any], path: Path | None) -> Run:
    """Return a run that has played its first generation, and so has compiled its kernels."""
    script = ScriptCode(())
    experiment = replace(script.experiment(what).changed(changes), seed=seed)
    run = Run.start(experiment.with_code(script.code_for(experiment)), Executor(), path)
    run.step()
    return run


def _seconds_for(run: Run, generations: int) -> float:
    began = time.process_time()
    for _ in range(generations):
        run.step()
    return time.process_time() - began


if __name__ == "__main__":
    main(pong, tic_tac_toe, long_run)
