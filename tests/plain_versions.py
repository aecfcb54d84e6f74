"""These are slow, plain versions of the kernels, written from the descriptions of the methods."""

import math

ACTIVATE = [
    lambda x: 1 / (1 + math.exp(min(-4.9 * x, 700))),
    math.tanh,
    lambda x: max(x, 0),
    lambda x: x,
    math.sin,
    lambda x: math.exp(-x * x),
    lambda x: max(-1, min(x, 1)),
    abs,
    lambda x: 1 / (1 + math.exp(-max(-60, min(5 * x, 60)))),
    lambda x: math.tanh(2.5 * x),
    lambda x: math.sin(max(-60, min(5 * x, 60))),
    lambda x: math.exp(-5 * min(x * x, 3.4 * 3.4)),
]


def forward(network, observation, before):
    """Return every node's value by key, by recursion. `before` holds the last step's values."""
    values = {-1: 1.0}
    for key, (offset, spread, is_squashed) in enumerate(network.scaling.tolist()):
        values[key] = (observation[key] - offset) / spread
        if is_squashed:
            values[key] = math.copysign(math.log(1 + abs(values[key])), values[key])
    nodes = {int(node["key"]): node for node in network.nodes}

    def value(key):
        if key not in values:
            total = float(nodes[key]["bias"])
            for link in network.connections:
                if link["target"] == key and link["enabled"]:
                    source = int(link["source"])
                    read = before.get(source, 0.0) if link["recurrent"] else value(source)
                    total += float(link["weight"]) * read
            values[key] = ACTIVATE[nodes[key]["activation"]](min(max(total, -1e6), 1e6))
        return values[key]

    for key in nodes:
        value(key)
    return values


def distance(ours, theirs, c1, c2, c3, n):
    a, b = ({int(g["innovation"]): float(g["weight"]) for g in genes} for genes in (ours, theirs))
    last_shared = min(max(a, default=-1), max(b, default=-1))
    unmatched, matching = a.keys() ^ b.keys(), a.keys() & b.keys()
    excess = sum(number > last_shared for number in unmatched)
    mean = sum(abs(a[number] - b[number]) for number in matching) / max(len(matching), 1)
    genes = max(n(max(len(a), len(b))), 1)
    return c1 * excess / genes, c2 * (len(unmatched) - excess) / genes, c3 * mean


def speciate(children, representatives, threshold, apart):
    representatives, groups = list(representatives), []
    for child in children:
        near = [n for n, other in enumerate(representatives) if apart(child, other) < threshold]
        groups.append(near[0] if near else len(representatives))
        if not near:
            representatives.append(child)
    return groups


def leads_to(edges, start, goal):
    return start == goal or any(leads_to(edges, b, goal) for a, b in edges if a == start)


def addable(network, recurrence, has_bias_input):
    """Return every (source, target, recurrent) that the add-connection mutation may make."""
    keys = network.nodes["key"].tolist()
    outputs = keys[: network.outputs]
    have = set(network.connections[["source", "target", "recurrent"]].tolist())
    edges = [(a, b) for a, b, recurrent in have if not recurrent]
    found = {
        (a, b, False)
        for a in [*range(-has_bias_input, network.inputs), *keys]
        for b in keys
        if not (a in outputs and b in outputs) and not leads_to(edges, b, a)
    }
    loops = {(a, b, True) for a in keys for b in keys if recurrence == "any" or a == b}
    return (found | (loops if recurrence != "none" else set())) - have


def bit_string(codes, bits):
    return "".join(format(code, f"0{bits}b") for code in codes)


def crossed(mother, father, cuts):
    """Return two bit strings with their tails swapped at each cut."""
    for cut in cuts:
        mother, father = mother[:cut] + father[cut:], father[:cut] + mother[cut:]
    return mother, father


STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


class Snake:
    """This plain Snake is given its fruit. Its body lists (row, column) from tail to head."""

    def __init__(self, body, heading, fruit, side, energy, signal, turns, growth):
        self.body, self.heading, self.fruit, self.side = body, heading, fruit, side
        self.full = self.energy = energy
        self.signal, self.turns, self.eaten, self.ending = signal, turns, 0, None
        self.growth, self.full_length = growth, len(body)

    def is_wall(self, cell):
        return not all(0 < place < self.side - 1 for place in cell)

    def ahead(self, cell, heading):
        return cell[0] + STEPS[heading % 8][0], cell[1] + STEPS[heading % 8][1]

    def look(self):
        inputs = []
        for heading in range(self.heading - 3, self.heading + 4):
            gap, cell = 0, self.ahead(self.body[-1], heading)
            while not (self.is_wall(cell) or cell in self.body or cell == self.fruit):
                gap, cell = gap + 1, self.ahead(cell, heading)
            inputs += [self.signal(gap), 0] if cell == self.fruit else [0, self.signal(gap)]
        return inputs

    def move(self, action):
        self.heading += self.turns[action]
        self.energy -= 1
        cell = self.ahead(self.body[-1], self.heading)
        if self.is_wall(cell) or cell in self.body:
            self.ending = "hit the wall" if self.is_wall(cell) else "hit its body"
        elif cell == self.fruit:
            self.body, self.eaten = [*self.body, cell], self.eaten + 1
            self.energy = self.full * self.eaten
            self.full_length += self.growth
            self.ending = "filled the board" if len(self.body) == (self.side - 2) ** 2 else None
        else:
            self.body = [*self.body, cell][-self.full_length :]
            self.ending = None if self.energy else "starved"
