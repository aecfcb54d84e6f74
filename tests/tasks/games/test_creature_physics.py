"""These tests hold the creature's physics to what is known of mechanics."""

import math

import numpy as np
import pytest
from plain_games import CreatureBody

from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.ground import PLACES, Ground, ground_named, ray_length
from neatlab.tasks.games.creature.physics import BodyState, Physics, advance, assemble
from neatlab.tasks.games.creature.settings import CreatureSettings
from neatlab.tasks.games.creature.templates import TEMPLATES
from neatlab.tasks.games.kit.state import record_type

G, SUBSTEPS = 9.81, 10
BLOCK = Body(((0, 0), (1, 0), (0.5, 0.2)), ((0, 1), (1, 2), (0, 2)))
FLAT = ground_named("flat")


class World:
    """A body under the physics alone. Its points are complex numbers."""

    def __init__(self, body, ground=FLAT, gravity=G, grip=1.0, strength=2.0, lift=0.0):
        self.body, self.count = body, len(body.joints)
        self.physics = Physics.of(body, ground, float(gravity), grip, strength, SUBSTEPS)
        self.state = np.zeros(1, record_type(BodyState))[0]
        self.state.x[: self.count], self.state.y[: self.count] = (
            body.points + np.array([0, lift])
        ).T
        assemble(self.state, self.physics)

    def run(self, steps, pulls=None):
        """Return the joints after each step."""
        path = []
        for step in range(steps):
            if pulls is not None:
                self.state.pull[: pulls.shape[1]] = pulls[step]
            advance(self.state, self.physics)
            path.append(self.places)
        return np.array(path)

    @property
    def places(self):
        return (self.state.x + 1j * self.state.y)[: self.count]

    @property
    def velocities(self):
        last = (self.state.last_x + 1j * self.state.last_y)[: self.count]
        return (self.places - last) * 30 * SUBSTEPS


def thrashing(body, steps=300):
    pulls = np.random.default_rng(0).choice([-1.0, 1.0], (steps // 6, len(body.muscles)))
    return pulls.repeat(6, axis=0)


def random_body(seed):
    """Return a legal body of any size, with short and long muscles between any of its joints."""
    rng = np.random.default_rng(seed)
    while True:
        count = int(rng.integers(3, 31))
        joints = tuple(map(tuple, rng.uniform(0, rng.uniform(0.7, 4), (count, 2)).tolist()))
        bones = tuple((int(rng.integers(joint)), joint) for joint in range(1, count))
        ends = [rng.choice(count, 2, replace=False) for _ in range(rng.integers(1, 25))]
        body = Body(joints, bones, tuple((int(a), int(b)) for a, b in ends))
        if body.fault() is None:
            return body


@pytest.mark.parametrize("gravity", [1.6, G])
def test_a_body_falls_as_galileo_found(gravity):
    world = World(TEMPLATES["dog"], gravity=gravity, lift=50)
    start = world.places
    assert start - world.run(60)[-1] == pytest.approx([0.5j * gravity * 2**2] * 8, rel=0.003)


@pytest.mark.parametrize("length", [0.5, 2.0])
def test_a_pendulum_has_huygens_period(length):
    pit = Ground.of(np.where(abs(PLACES) < 0.75, -5.0, 0.0))
    bob = length * math.sin(0.1), 1 - length * math.cos(0.1)
    frame = Body(((-1, 0), (1, 0), (0, 1), bob), ((0, 1), (0, 2), (1, 2), (2, 3)))
    swing = World(frame, pit).run(300)[:, 3].real
    before = np.flatnonzero(swing[:-1] * swing[1:] < 0)
    crossings = (before + swing[before] / (swing[before] - swing[before + 1])) / 30
    period = 2 * math.pi * math.sqrt(length / G)
    assert 2 * np.diff(crossings).mean() == pytest.approx(period, rel=0.005)


def slide(degrees, grip):
    """Return how far a block slides down a slope in two seconds."""
    angle = math.radians(degrees)
    turned = (BLOCK.points @ (1, 1j)) * np.exp(-1j * angle)
    block = BLOCK._replace(joints=tuple((joint.real, joint.imag) for joint in turned))
    world = World(block, Ground.of(-math.tan(angle) * PLACES), grip=grip)
    return abs(world.run(60)[-1].mean() - turned.mean())


@pytest.mark.parametrize(("degrees", "grip"), [(20, 0.0), (30, 0.3), (50, 1.0)])
def test_a_block_slides_down_a_slope_by_coulombs_law(degrees, grip):
    angle = math.radians(degrees)
    acceleration = G * (math.sin(angle) - grip * math.cos(angle))
    assert slide(degrees, grip) == pytest.approx(acceleration * 2**2 / 2, rel=0.02)


@pytest.mark.parametrize(("degrees", "grip"), [(15, 0.3), (40, 1.0)])
def test_a_block_stays_on_a_slope_below_its_angle_of_friction(degrees, grip):
    assert slide(degrees, grip) < 0.005


@pytest.mark.parametrize("name", TEMPLATES)
def test_thrashing_in_space_gives_no_momentum(name):
    world = World(TEMPLATES[name], gravity=0, lift=50)
    start = world.places
    path = world.run(300, thrashing(world.body))
    assert abs(path - start).max() > 0.2
    assert abs(path.mean(axis=1) - start.mean()).max() < 1e-7


@pytest.mark.parametrize("body", [*TEMPLATES.values(), *map(random_body, range(8))])
@pytest.mark.parametrize("strength", [0.1, 5.0])
def test_a_body_at_rest_gains_no_energy(body, strength):
    world = World(body, strength=strength, lift=-body.points[:, 1].min())
    start = G * world.places.imag.sum()
    for _ in range(300):
        world.run(1)
        energy = G * world.places.imag.sum() + (abs(world.velocities) ** 2).sum() / 2
        assert energy < start * 1.005


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_comes_to_rest_on_its_feet(name):
    world = World(TEMPLATES[name], lift=0.3)
    world.run(300)
    assert abs(world.velocities).max() < 0.01
    assert world.places[world.body.head].imag > 0.7 * world.body.joints[world.body.head][1]


@pytest.mark.parametrize("ground", ["flat", "hills", "steps", "hurdles"])
def test_no_random_body_explodes_or_sinks(ground):
    for seed in range(20):
        body = random_body(seed)
        body = body._replace(joints=tuple((x + 3, y) for x, y in body.joints))
        world = World(body, ground_named(ground), lift=1)
        path = world.run(300, thrashing(body))
        heights = path.imag - np.interp(path.real, PLACES, world.physics.ground.heights)
        assert -0.05 < heights.min() < heights.max() < 10
        a, b = np.transpose(body.bones)
        drawn = np.hypot(*(body.points[a] - body.points[b]).T)
        assert abs(abs(path[:, a] - path[:, b]) - drawn).max() < 0.1


def test_a_muscle_reaches_three_quarters_of_its_length_when_it_pulls():
    world = World(Body(((0, 0), (2, 0)), (), ((0, 1),)), gravity=0, lift=1)
    a, b = world.run(150, np.ones((150, 1)))[-1]
    assert abs(b - a) == pytest.approx(1.5, abs=0.01)


def test_a_knee_does_not_snap_inside_out():
    world = World(TEMPLATES["dog"], strength=5.0)
    hip, knee, foot = world.run(300, thrashing(world.body))[:, [0, 4, 5]].T
    assert (((knee - hip) / (foot - hip)).imag > 0).all()


def test_the_physics_agrees_with_its_plain_version():
    world = World(TEMPLATES["dog"])
    bones = tuple(map(tuple, world.physics.bones.tolist()))
    plain = CreatureBody(world.body.joints, bones, world.body.muscles, CreatureSettings())
    pulls = 0.3 + 0.2 * np.sin(np.arange(30)[:, None] / 3 + np.arange(4))  # short of any stop
    for row in pulls:
        plain.step(row)
    assert world.run(30, pulls)[-1] == pytest.approx(plain.places, abs=0.002)


def test_a_ray_ends_where_it_meets_the_ground():
    ramp = Ground.of(np.maximum(PLACES - 2, 0))
    assert ray_length(FLAT, 0.0, 1.0, 4.0, 2.0) == pytest.approx(0.5)
    assert ray_length(ramp, 0.0, 2.0, 4.0, 1.0) == pytest.approx(0.8)  # 2 - s = 4s - 2
    assert ray_length(FLAT, 0.0, 3.0, 4.0, 2.0) == 1
