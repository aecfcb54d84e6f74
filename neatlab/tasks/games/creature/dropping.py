"""This module drops a body, finished or not, to show how it falls and holds together."""

import numpy as np

from neatlab.tasks.games.creature.body import HEAD_CLEARANCE, NO_HEAD, Body
from neatlab.tasks.games.creature.figure import Pose, pose_of
from neatlab.tasks.games.creature.ground import ground_named
from neatlab.tasks.games.creature.physics import STEPS_PER_SECOND, BodyState, advance, assemble
from neatlab.tasks.games.creature.rules import physics_of
from neatlab.tasks.games.creature.settings import CreatureSettings
from neatlab.tasks.games.kit.state import record_type

HEIGHT = 0.4  # metres
SECONDS = 3
LEAN = 0.01  # or a body that is drawn exactly upright would balance for ever


def dropped(body: Body, settings: CreatureSettings) -> list[Pose]:
    """Return the pose at each step of a fall onto flat ground, with every muscle at rest."""
    physics = physics_of(body, settings)._replace(ground=ground_named("flat"))
    state = np.zeros(1, record_type(BodyState))[0]
    count, heights = len(body.joints), body.standing[:, 1]
    state.x[:count], state.y[:count] = body.points[:, 0] + LEAN * heights, heights + HEIGHT
    assemble(state, physics)
    poses = []
    has_hit_head = False
    for _ in range(SECONDS * STEPS_PER_SECOND):
        has_hit_head |= body.head != NO_HEAD and state.y[body.head] < HEAD_CLEARANCE
        poses.append(pose_of(body, state)._replace(is_knocked_out=has_hit_head))
        advance(state, physics)
    return poses
