"""Measure what creatures learn, and their speed: python benchmarks/creatures.py [NAME...]

Times are processor time on one core, which other programs disturb little. Each template evolves for
30 seconds, or for `--seconds=N`.
"""

import math
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import median
from typing import Any

import Box2D
import numpy as np
from games import ROOT, best_rate, steps_per_second
from reporting import main, report

from neatlab.execution.executors import Executor
from neatlab.network.network import Network
from neatlab.runs.run import Run
from neatlab.storage.champion_file import load_champion
from neatlab.storage.presets import load_preset
from neatlab.tasks.games.creature.body import NO_HEAD, Body
from neatlab.tasks.games.creature.physics import STEPS_PER_SECOND, STROKE
from neatlab.tasks.games.creature.rules import BEAT, BRISK, CLOCK, RAYS, STEPS
from neatlab.tasks.games.creature.templates import TEMPLATES
from neatlab.tasks.registry import task_from
from neatlab.tasks.task import episodes_of

SEEDS = range(1, 6)
FRESH_STARTS = np.arange(10**6, 10**6 + 100)
SECONDS = next((float(w.partition("=")[2]) for w in sys.argv if w.startswith("--seconds")), 30)
SECONDS_IF_RANDOM = 10
MOVED = 3  # metres


def evolved(settings: dict[str, Any], seed: int, seconds: float, enough: float = math.inf) -> Run:
    changes = {f"creature.{field}": value for field, value in settings.items()}
    run = Run.start(replace(load_preset("creature").changed(changes), seed=seed), Executor(), None)
    run.step()  # it may have to compile
    began = time.process_time()
    while time.process_time() - began < seconds and run.state.champion.record.score < enough:
        run.step()
    return run


def distance(run: Run, fineness: int = 1) -> float:
    """Return the champion's mean distance on fresh starts, with substeps so many times finer."""
    settings = vars(run.state.experiment.task.settings)
    task = task_from("creature", settings | {"substeps": fineness * settings["substeps"]})
    episodes = episodes_of(np.arange(1), FRESH_STARTS, STEPS)
    played = Executor().play(task, run.state.champion.network.compiled, episodes)
    return float(played.results["score"].mean())


def templates() -> None:
    for name in TEMPLATES:
        for evolves in (False, True):
            runs = [
                evolved({"body": name, "evolve_body": evolves}, seed, SECONDS) for seed in SEEDS
            ]
            metres = [distance(run) for run in runs]
            kept = [100 * distance(run, 4) / far for run, far in zip(runs, metres, strict=True)]
            species = [run.state.last.statistics["species"] for run in runs]
            for what, values in ("metres", metres), ("% kept if finer", kept), ("species", species):
                spread = f"{min(values):.1f} to {max(values):.1f}"
                report(f"{name}{', evolving' * evolves}, {what} ({spread})", median(values))


def random_body(rng: np.random.Generator) -> Body:
    """Return a random tree of bones, with as many muscles between random joints as it has hinges.

    Half of the bodies have a head, on their highest joint.
    """
    while True:
        count = int(rng.integers(4, 13))
        points = rng.uniform((0, 0), (2.5, 1.5), (count, 2)).round(2)
        bones = [(int(rng.integers(joint)), joint) for joint in range(1, count)]
        free = [pair for pair in combinations(range(count), 2) if pair not in bones]
        muscles = [free[at] for at in rng.choice(len(free), count - 2, replace=False)]
        head = int(points[:, 1].argmax()) if rng.random() < 0.5 else NO_HEAD
        body = Body(tuple(map(tuple, points.tolist())), tuple(bones), tuple(muscles), head)
        if body.fault() is None:
            return body


def random_bodies() -> None:
    """Count, for each seed, how many of 20 random bodies learn to move."""
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        bodies = [random_body(rng)._asdict() for _ in range(20)]
        metres = [distance(evolved(body, seed, SECONDS_IF_RANDOM, 1.5 * MOVED)) for body in bodies]
        assert np.isfinite(metres).all()
        report(
            f"Seed {seed}, bodies of 20 that move {MOVED} m", sum(far >= MOVED for far in metres)
        )


def speed() -> None:
    """Time the example dog here and in Box2D, with the same inputs and the same network."""
    dog = load_champion(ROOT / "resources" / "champions" / "creature.json")
    ours = steps_per_second(dog.task, dog.network.compiled, 100, STEPS)
    same = dog.task.settings.substeps
    # Box2D advises 60 steps a second, with 8 passes over the velocities and 3 over the positions.
    for substeps, passes in (same, (8, 3)), (same, (1, 1)), (2, (8, 3)):
        theirs = best_rate(partial(_play_in_box2d, dog.network, substeps, passes))
        rival = f"Box2D with {substeps} substeps and {passes} passes"
        report("The dog's steps a second", ours, rival, theirs)


class _Ray(Box2D.b2RayCastCallback):
    share = 1.0

    def ReportFixture(self, fixture: Any, point: Any, normal: Any, share: float) -> float:
        if fixture.body.type != Box2D.b2_staticBody:
            return -1
        self.share = share
        return share


def _play_in_box2d(network: Network, substeps: int, passes: tuple[int, int]) -> int:
    body, controller = TEMPLATES["dog"], network.controller()
    world = Box2D.b2World(gravity=(0, -9.81), doSleep=False)
    world.CreateStaticBody().CreateEdgeFixture(vertices=[(-99, -0.05), (99, -0.05)], friction=1)
    joints = [world.CreateDynamicBody(position=at, fixedRotation=True) for at in body.joints]
    for joint in joints:  # each weighs 1 kg, and meets nothing but the ground
        joint.CreateCircleFixture(radius=0.05, density=400 / math.pi, friction=1, groupIndex=-1)

    def link(a: int, b: int, **spring: float) -> Any:
        ends = {"anchorA": body.joints[a], "anchorB": body.joints[b]}
        return world.CreateDistanceJoint(bodyA=joints[a], bodyB=joints[b], **ends, **spring)

    for bone in body.bones:
        link(*bone)
    muscles = [link(*pair, frequencyHz=6.5, dampingRatio=0.55) for pair in body.muscles]
    rests = [muscle.length for muscle in muscles]
    drawn = [complex(*joint) for joint in body.points - body.points.mean(axis=0)]
    ray, rays, clock = _Ray(), RAYS.tolist(), CLOCK.tolist()
    for step in range(STEPS):
        places = [complex(*joint.position.tuple) for joint in joints]
        speed = sum(complex(*joint.linearVelocity.tuple) for joint in joints) / len(joints) / BRISK
        turn = sum(now * was.conjugate() for now, was in zip(places, drawn, strict=True))
        height, eye = sum(places).imag / len(places) + drawn[-1].imag, places[body.head]
        inputs = [*clock[step % BEAT], turn.imag / abs(turn), turn.real / abs(turn)]
        inputs += [speed.real, speed.imag, height]
        for across, down in rays:
            ray.share = 1.0
            world.RayCast(ray, (eye.real, eye.imag), (eye.real + across, eye.imag - down))
            inputs.append(1 - ray.share)
        for (a, b), rest in zip(body.muscles, rests, strict=True):
            inputs.append((abs(places[b] - places[a]) / rest - 1) / STROKE)
        controller.step(np.array(inputs + [place.imag < 0.02 for place in places]))
        for muscle, rest, level in zip(muscles, rests, controller.levels.tolist(), strict=True):
            muscle.length = rest * (1 - STROKE * (2 * level - 1))
        for _ in range(substeps):
            world.Step(1 / STEPS_PER_SECOND / substeps, *passes)
    return STEPS


if __name__ == "__main__":
    main(templates, random_bodies, speed)
