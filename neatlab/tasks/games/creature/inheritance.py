"""This module reads a genome's evolved body, and carries what it learned over to an edited body."""

from difflib import SequenceMatcher

import numpy as np

from neatlab.network.network import Network
from neatlab.network.rewiring import rewired
from neatlab.tasks.games.creature.body import Body
from neatlab.tasks.games.creature.proportions import place_joints
from neatlab.tasks.games.creature.rules import FIRST_LENGTH, physics_of
from neatlab.tasks.games.creature.settings import CreatureSettings


def evolved_body(network: Network, settings: CreatureSettings) -> Body:
    """Return the body that a network plays with, to the millimetre."""
    body = settings.chosen_body
    if not settings.evolve_body:
        return body
    controller = network.controller()
    controller.step(np.zeros(network.inputs))
    genes = 2 * controller.levels[len(body.muscles) :] - 1
    points = np.zeros((2, len(body.joints)))
    place_joints(physics_of(body, settings), genes, points[0], points[1])
    return body._replace(joints=tuple((x, y) for x, y in points.T.round(3).tolist()))


def carried_over(network: Network, old: CreatureSettings, new: CreatureSettings) -> Network | None:
    """Return a network for the new body that works the old muscles as before, or None if none stay.

    The new body may have been edited from the old one as it was drawn, or as it evolved. In the
    second case its proportions are in the drawing now, so their genes start again from zero.
    """
    before, after = old.chosen_body, new.chosen_body
    drawn, evolved = (
        SequenceMatcher(None, body.joints, after.joints)
        for body in (before, evolved_body(network, old))
    )
    is_from_evolved = evolved.ratio() > drawn.ratio()
    matcher = evolved if is_from_evolved else drawn
    joints: list[int | None] = [None] * len(after.joints)  # each one's number in the old body
    for _, first, end, new_first, new_end in matcher.get_opcodes():
        for was, now in zip(range(first, end), range(new_first, new_end), strict=False):
            joints[now] = was
    numbers: dict[frozenset[int | None], int] = {
        frozenset(pair): muscle for muscle, pair in enumerate(before.muscles)
    }
    muscles = [numbers.get(frozenset((joints[a], joints[b]))) for a, b in after.muscles]
    if not matcher.ratio() or all(muscle is None for muscle in muscles):
        return None

    def shifted(places: list[int | None], first: int, stride: int = 1) -> list[int | None]:
        return [
            None if place is None else first + stride * place + part
            for place in places
            for part in range(stride)
        ]

    touches = shifted(joints, FIRST_LENGTH + len(before.muscles))
    inputs = [*range(FIRST_LENGTH), *shifted(muscles, FIRST_LENGTH), *touches]
    has_genes = old.evolve_body and not is_from_evolved
    genes = shifted(joints if has_genes else [None] * len(joints), len(before.muscles), 2)
    return rewired(network, inputs, muscles + genes * new.evolve_body)
