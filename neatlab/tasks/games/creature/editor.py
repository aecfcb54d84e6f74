"""This module turns mouse gestures into changes of a creature's body. Points have y up."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from neatlab.network.network import Network
from neatlab.tasks.games.creature.body import (
    FURTHEST,
    MOST_PARTS,
    NO_HEAD,
    Body,
    Pair,
)
from neatlab.tasks.games.creature.figure import HEAD_RADIUS, JOINT_RADIUS
from neatlab.tasks.games.creature.inheritance import carried_over
from neatlab.tasks.games.creature.settings import CreatureSettings
from neatlab.tasks.games.kit.editor import SettingChanges, WorldEditor, distances_to
from neatlab.tasks.games.kit.viewport import Point

SHORTEST_BONE = 0.15  # a shorter drag is a click
ON_A_BONE = 0.07
ON_THE_GROUND = 0.08  # a joint that is drawn lower than this goes onto the ground


class OverTheLimit(Exception):
    """A gesture would give the body more parts than it may have."""


def settings_for(body: Body) -> SettingChanges:
    """Return the changes that make this the user's own body, even if it is still empty."""
    return body._asdict() | ({} if body.joints else {"body": "own"})


class BodyEditor(WorldEditor):
    noun = "creature"
    keeps_sketches = True

    settings: CreatureSettings

    @property
    def body(self) -> Body:
        return self.settings.chosen_body

    @property
    def handles(self) -> Sequence[Point]:
        return self.body.joints

    def as_it_is(self) -> SettingChanges:
        return settings_for(self.body)

    def blank(self) -> SettingChanges:
        return settings_for(Body())

    def fits(self, other: CreatureSettings) -> bool:
        own, theirs = self.body, other.chosen_body
        is_alike = (len(own.joints), own.muscles) == (len(theirs.joints), theirs.muscles)
        return is_alike and self.settings.evolve_body == other.evolve_body

    def carried_over(self, network: Network, source: CreatureSettings) -> Network | None:
        return carried_over(network, source, self.settings)

    def joint_at(self, point: Point, reach: float) -> int | None:
        """Return the joint whose rim is nearest to a point, if that is within `reach`."""
        distances = [
            math.dist(joint, point) - (HEAD_RADIUS if at == self.body.head else JOINT_RADIUS)
            for at, joint in enumerate(self.handles)
        ]
        return int(np.argmin(distances)) if min(distances, default=math.inf) <= reach else None

    def move(self, handle: int, to: Point) -> SettingChanges:
        joints = list(self.handles)
        joints[handle] = _placed(to)
        return self._changed(joints=tuple(joints))

    def add(self, start: Point, end: Point) -> SettingChanges:
        """Add a bone. Each end that is not exactly at a joint gets a new one."""
        is_short = math.dist(start, end) < SHORTEST_BONE and end not in self.handles
        body, a = _with_joint(self.body, start)
        body, b = (body, a) if is_short else _with_joint(body, end)
        if a != b and {a, b} not in map(set, body.bones):
            body = body._replace(
                bones=(*body.bones, (a, b)), muscles=_without(body.muscles, (a, b))
            )
        return self._changed(**body._asdict())

    def add_muscles(self, pairs: Sequence[Pair]) -> SettingChanges:
        """Add a muscle between each two joints, in place of any bone between them."""
        _, bones, muscles, _ = self.body
        for a, b in pairs:
            if a != b and {a, b} not in map(set, muscles):
                bones, muscles = _without(bones, (a, b)), (*muscles, (a, b))
        return self._changed(bones=bones, muscles=muscles)

    def toggle_head(self, joint: int) -> SettingChanges:
        return self._changed(head=NO_HEAD if joint == self.body.head else joint)

    def erase(self, at: Point, reach: float) -> SettingChanges:
        """Erase the joint at a point with all that it holds, or else the bone or muscle there."""
        body = self.body
        if (joint := self.joint_at(at, reach)) is not None:
            return self._without_joint(joint)
        if (pair := self.link_at(at, reach)) is None:
            return {}
        return self._changed(bones=_without(body.bones, pair), muscles=_without(body.muscles, pair))

    def link_at(self, point: Point, reach: float) -> Pair | None:
        """Return the joints of the nearest bone or muscle within `reach` of a point."""
        links, joints = self.body.bones + self.body.muscles, self.handles
        distances = distances_to([(joints[a], joints[b]) for a, b in links], point)
        return links[distances.argmin()] if (distances <= reach).any() else None

    def _without_joint(self, joint: int) -> SettingChanges:
        body = self.body

        def kept(pairs: tuple[Pair, ...]) -> tuple[Pair, ...]:
            return tuple(
                (a - (a > joint), b - (b > joint)) for a, b in pairs if joint not in (a, b)
            )

        return self._changed(
            joints=body.joints[:joint] + body.joints[joint + 1 :],
            bones=kept(body.bones),
            muscles=kept(body.muscles),
            head=NO_HEAD if body.head == joint else body.head - (body.head > joint),
        )

    def _changed(self, **changes: Any) -> SettingChanges:
        body = self.body._replace(**changes)
        for field, most in MOST_PARTS.items():
            if len(getattr(body, field)) > most:
                raise OverTheLimit(f"A body can have at most {most} {field}.")
        return {} if body == self.body else settings_for(body)


def _with_joint(body: Body, point: Point) -> tuple[Body, int]:
    """Return the body with a joint at a point, and its number. A joint on a bone splits that."""
    point = point if point in body.joints else _placed(point)
    if point in body.joints:
        return body, body.joints.index(point)
    joint, bones = len(body.joints), body.bones
    distances = distances_to([(body.joints[a], body.joints[b]) for a, b in bones], point)
    if (distances <= ON_A_BONE).any():
        a, b = bones[distances.argmin()]
        bones = (*_without(bones, (a, b)), (a, joint), (joint, b))
    return body._replace(joints=(*body.joints, point), bones=bones), joint


def _placed(point: Point) -> Point:
    x, y = np.clip(point, (-FURTHEST, 0), FURTHEST).round(2).tolist()
    return x, y if y > ON_THE_GROUND else 0.0


def _without(pairs: tuple[Pair, ...], pair: Pair) -> tuple[Pair, ...]:
    return tuple(each for each in pairs if {*each} != {*pair})
