"""These are the games in plain Python, written from their descriptions. Benchmarks play them too.

Each has `observe()`, `step(action)`, a `score`, and an `ending` that is None until it is over.
"""

import math


def ray_to_segment(x, y, angle, wall):
    x1, y1, x2, y2 = wall
    dx, dy = math.cos(angle), math.sin(angle)
    determinant = dx * (y2 - y1) - dy * (x2 - x1)
    if determinant == 0:
        return math.inf
    distance = ((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / determinant
    along = ((x1 - x) * dy - (y1 - y) * dx) / determinant
    return distance if distance >= 0 and 0 <= along <= 1 else math.inf


def distance_to_segment(x, y, wall):
    x1, y1, x2, y2 = wall
    along = ((x - x1) * (x2 - x1) + (y - y1) * (y2 - y1)) / ((x2 - x1) ** 2 + (y2 - y1) ** 2)
    along = min(max(along, 0), 1)
    return math.hypot(x1 + along * (x2 - x1) - x, y1 + along * (y2 - y1) - y)


class DoublePole:
    def __init__(self, settings):
        self.settings, self.score, self.ending, self.unrest = settings, 0, None, []
        self.poles = (0.1, 0.5), (settings.short_pole / 10, settings.short_pole / 2)
        self.state = [0, 0, math.radians(settings.tilt), 0, 0, 0]

    def observe(self):
        scales = 4.8, 2, 0.52, 2, 0.52, 2
        inputs = [value / scale for value, scale in zip(self.state, scales, strict=True)]
        return inputs if self.settings.velocities else inputs[::2]

    def rates(self, state, force):
        mass, pulls = 1, []
        for (m, half), angle, rate in zip(self.poles, state[2::2], state[3::2], strict=True):
            sin, cos = math.sin(angle), math.cos(angle)
            pull = 0.000002 * rate / (m * half) - 9.8 * sin
            force += m * half * rate**2 * sin + 0.75 * m * cos * pull
            mass += m * (1 - 0.75 * cos**2)
            pulls.append((rate, cos, pull, half))
        rates = [state[1], force / mass]
        for rate, cos, pull, half in pulls:
            rates += [rate, -0.75 * (force / mass * cos + pull) / half]
        return rates

    def step(self, action):
        force = self.settings.force * action[0]
        for _ in range(2):
            slopes = [self.rates(self.state, force)]
            for time in (0.005, 0.005, 0.01):
                trial = [s + time * k for s, k in zip(self.state, slopes[-1], strict=True)]
                slopes.append(self.rates(trial, force))
            self.state = [
                s + 0.01 / 6 * (a + 2 * b + 2 * c + d)
                for s, a, b, c, d in zip(self.state, *slopes, strict=True)
            ]
        if abs(self.state[0]) > 2.4:
            self.ending = "left the track"
        elif abs(self.state[2]) > math.radians(36):
            self.ending = "dropped the long pole"
        elif abs(self.state[4]) > math.radians(36):
            self.ending = "dropped the short pole"
        else:
            self.score += 1
            self.unrest.append(sum(map(abs, self.state[:4])))

    def calm_fitness(self):
        calm = 0.75 / sum(self.unrest[-100:]) if self.score >= 100 else 0
        return 0.1 * self.score / 1000 + 0.9 * calm


class Maze:
    def __init__(self, settings):
        (self.x, self.y), self.goal, self.walls = settings.chosen_layout
        self.reach, self.score, self.ending = settings.reach, 0, None
        self.heading = self.turn = self.speed = 0

    def observe(self):
        inputs = []
        for ray in (-90, -45, 0, 45, 90, 180):
            angle = math.radians(self.heading + ray)
            hits = [ray_to_segment(self.x, self.y, angle, wall) for wall in self.walls]
            inputs.append(min([self.reach, *hits]) / self.reach)
        bearing = math.degrees(math.atan2(self.goal[1] - self.y, self.goal[0] - self.x))
        quarter = (bearing - self.heading + 45) % 360 // 90
        return inputs + [float(quarter == sensor) for sensor in range(4)]

    def step(self, action):
        self.turn = min(max(self.turn + action[0] / 2, -3), 3)
        self.speed = min(max(self.speed + action[1] / 2, -3), 3)
        x = self.x + self.speed * math.cos(math.radians(self.heading))
        y = self.y + self.speed * math.sin(math.radians(self.heading))
        if all(distance_to_segment(x, y, wall) >= 8 for wall in self.walls):
            self.x, self.y = x, y
        self.heading += self.turn
        self.score = 300 - math.dist((self.x, self.y), self.goal)
        if self.score >= 295:
            self.ending = "reached the goal"


class Flappy:
    """This plain Flappy is given the heights of the pipes' openings."""

    def __init__(self, settings, openings):
        self.settings, self.openings, self.score, self.ending = settings, openings, 0, None
        self.x, self.y, self.fall, self.since_flap = 0, 50, 0, 8

    def observe(self):
        far_side = 70 + self.score * self.settings.spacing + 12
        below = [self.y - opening for opening in self.openings[self.score : self.score + 2]]
        return [(far_side - self.x) / 50, below[0] / 50, below[1] / 50, self.fall / 100]

    def step(self, action):
        settings = self.settings
        self.fall += settings.gravity / 60
        self.since_flap += 1
        if action == 1 and self.since_flap >= 8:
            self.fall, self.since_flap = -settings.flap, 0
        self.x += settings.speed / 60
        self.y += self.fall / 60
        left, opening = 70 + self.score * settings.spacing, self.openings[self.score]
        x = min(max(self.x, left), left + 12)
        ys = min(self.y, opening - settings.gap / 2), max(self.y, opening + settings.gap / 2)
        if any(math.hypot(x - self.x, y - self.y) < 2.5 for y in ys):
            self.ending = "hit a pipe"
        elif not 0 <= self.y <= 97.5:
            self.ending = "flew too high" if self.y < 0 else "hit the ground"
        elif self.x - 2.5 >= left + 12:
            self.score += 1
            if self.score == settings.pipes:
                self.ending = "passed every pipe"


class Race:
    """This plain race is given the track, and tries each ray on every piece of its edges."""

    def __init__(self, settings, track):
        self.settings, self.score, self.ending = settings, 0, None
        self.gates = list(zip(track.middle.tolist(), track.forward.tolist(), strict=True))
        sides = [track.line(side * track.width / 2).tolist() for side in (-1, 1)]
        self.edges = [(*side[at - 1], *side[at]) for side in sides for at in range(len(side))]
        (x, y), (dx, dy) = self.gates[0]
        self.x, self.y, self.heading = x + dx / 1000, y + dy / 1000, math.atan2(dy, dx)
        self.speed = self.steps = self.passed = self.furthest = self.furthest_at = 0

    def observe(self):
        inputs = []
        for ray in (-90, -40, -15, 0, 15, 40, 90):
            angle = self.heading + math.radians(ray)
            nearest = min(ray_to_segment(self.x, self.y, angle, edge) for edge in self.edges)
            inputs.append(min(nearest / self.settings.reach, 1))
        return [*inputs, self.speed / self.settings.top_speed]

    def past(self, gate):
        (x, y), (dx, dy) = self.gates[gate % len(self.gates)]
        return (self.x - x) * dx + (self.y - y) * dy

    def step(self, action):
        settings, (steer, throttle) = self.settings, action
        if throttle > 0:
            self.speed += throttle * settings.engine * (1 - self.speed / settings.top_speed) / 30
        else:
            self.speed = max(self.speed + throttle * settings.brakes / 30, 0)
        radius = max(5, self.speed**2 / settings.grip)
        self.heading += steer * self.speed / radius / 30
        self.x += self.speed * math.cos(self.heading) / 30
        self.y += self.speed * math.sin(self.heading) / 30
        while self.past(self.passed + 1) >= 0:
            self.passed += 1
        while self.past(self.passed) < 0:
            self.passed -= 1
        behind, ahead = self.past(self.passed), -self.past(self.passed + 1)
        self.score = (self.passed + behind / (behind + ahead)) / len(self.gates)
        if self.passed > self.furthest:
            self.furthest, self.furthest_at = self.passed, self.steps
        self.clearance = min(distance_to_segment(self.x, self.y, edge) for edge in self.edges)
        if self.clearance < 1:
            self.ending = "left the road"
        elif self.steps - self.furthest_at >= 120:
            self.ending = "stalled"
        elif self.steps + 1 == round(30 * settings.seconds):
            self.ending = "took the flag"
        self.steps += 1


class CreatureBody:
    """The physics of a creature on flat ground, with complex numbers for points and velocities."""

    def __init__(self, joints, bones, muscles, settings):
        self.places, self.speeds = [complex(*joint) for joint in joints], [0j] * len(joints)
        self.bones, self.muscles, self.settings = bones, muscles, settings
        self.drawn = {(a, b): abs(self.places[b] - self.places[a]) for a, b in bones + muscles}

    def step(self, pulls):
        places, speeds, settings = self.places, self.speeds, self.settings
        tick, most = 1 / 30 / settings.substeps, settings.strength * 9.81 * len(places)
        for _ in range(settings.substeps):
            for (a, b), pull in zip(self.muscles, pulls, strict=True):
                length, rest = abs(places[b] - places[a]), self.drawn[a, b]
                along = (places[b] - places[a]) / length
                growth = ((speeds[b] - speeds[a]) / along).real
                effort = (length / rest - (1 - 0.25 * pull)) / 0.2 + 0.15 * growth
                impulse = min(max(effort, -1), 1) * most * tick * along
                speeds[a], speeds[b] = speeds[a] + impulse, speeds[b] - impulse
            before = places[:]
            for joint, speed in enumerate(speeds):
                places[joint] += (speed - 1j * settings.gravity * tick) * tick
            for a, b in self.bones:
                gap = places[b] - places[a]
                move = gap * (1 - self.drawn[a, b] / abs(gap)) / 2
                places[a], places[b] = places[a] + move, places[b] - move
            for joint, place in enumerate(places):
                if place.imag < 0:
                    hold = settings.grip * -place.imag
                    places[joint] = place.real - min(max((place - before[joint]).real, -hold), hold)
                speeds[joint] = (places[joint] - before[joint]) / tick


class Volley:
    """Slime Volleyball, in complex numbers. `serve()` gives each serve's velocity."""

    def __init__(self, settings, serve):
        self.settings, self.serve, self.score, self.ending = settings, serve, 0, None
        self.places, self.speeds = [-12 + 1.5j, 12 + 1.5j, 12j], [0j, 0j, serve()]
        self.points, self.hanging = [0, 0], 30
        self.seen = [*self.places], [*self.speeds]

    def observe(self, seat):
        side, seen = 2 * seat - 1, []
        for body, mirror in ((seat, side), (2, side), (1 - seat, -side)):
            for vector in (self.seen[0][body], self.seen[1][body]):
                seen += [vector.real * mirror / 10, vector.imag / 10]
        return seen

    def step(self, actions):
        places, speeds, net = self.places, self.speeds, self.settings.net
        for seat, action in enumerate(actions):
            self.move_player(seat, *(each > 0 for each in action))
        before = places[2].real
        if self.hanging:
            self.hanging -= 1
        else:
            speeds[2] -= self.settings.gravity / 30 * 1j
            speeds[2] *= min(22.5 / abs(speeds[2]), 1)
            places[2] += speeds[2] / 30
        for at, speed, reach in (*zip(places[:2], speeds, (2, 2), strict=False), (net * 1j, 0, 1)):
            if (distance := abs(places[2] - at)) < reach:
                normal = (places[2] - at) / distance
                places[2] += normal * 0.1 * math.ceil((reach - distance) / 0.1)
                speeds[2] = speed - ((speeds[2] - speed) / normal).conjugate() * normal
        x, y = places[2].real, places[2].imag
        if y <= 2:
            self.award(x <= 0)
            return
        if abs(x) >= 23.5:
            places[2] = complex(math.copysign(23.5 - 0.1 / 30, x), y)
            speeds[2] = -speeds[2].conjugate()
        if y <= net and (x <= 1 < before or before < -1 <= x):
            places[2] = complex(math.copysign(1 + 0.1 / 30, before), y)
            speeds[2] = -speeds[2].conjugate()
        self.seen = [*places], [*speeds]

    def move_player(self, seat, forward, back, jump):
        side, place = 2 * seat - 1, self.places[seat]
        vx, vy = 17.5 * (back - forward), self.speeds[seat].imag - self.settings.gravity / 30
        if place.imag <= 1.5 + 0.1 / 30:
            vy = 13.5 * jump
        x, y = abs(place.real) + vx / 30, place.imag + vy / 30
        self.places[seat] = complex(side * min(max(x, 2), 22.5), max(y, 1.5))
        self.speeds[seat] = complex(side * vx * (2 < x < 22.5), vy * (y > 1.5))

    def award(self, to_the_right):
        self.points[to_the_right] += 1
        self.score = self.points[0] - self.points[1]
        self.ending = "game over" if 5 in self.points else None
        self.places[2], self.speeds[2], self.hanging = 12j, self.serve(), 30
