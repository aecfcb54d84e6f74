"""Par is the laps that a car drives if it keeps to the track's middle at the limit of its grip."""

import math

import numpy as np

from neatlab.tasks.games.race.settings import RaceSettings
from neatlab.tasks.games.race.track import Track


def par_laps(track: Track, settings: RaceSettings) -> float:
    gates = len(track.middle)
    piece = track.length / gates
    cornering = np.sqrt(settings.grip / np.maximum(abs(track.curvature), 1e-9))
    allowed = np.minimum(cornering, settings.top_speed).tolist()
    for gate in range(gates - 1, -gates, -1):  # twice round, braking for what lies ahead
        entry = math.sqrt(allowed[gate] ** 2 + 2 * settings.brakes * piece)
        allowed[gate - 1] = min(allowed[gate - 1], entry)
    speed, seconds, passed = 0.0, 0.0, 0
    while seconds < settings.seconds:
        passed += 1
        power = settings.engine * (1 - speed / settings.top_speed)
        leaving = min(math.sqrt(speed**2 + 2 * power * piece), allowed[passed % gates])
        seconds += 2 * piece / (speed + leaving)
        speed = leaving
    return passed / gates
