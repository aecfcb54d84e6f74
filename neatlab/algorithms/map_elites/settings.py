"""These are the settings that MAP-Elites has beside NEAT's."""

from collections.abc import Iterator

from neatlab.algorithms.population import MAX_POPULATION
from neatlab.core.behaviour import MAX_MEASURES
from neatlab.settings.declaration import Effect, Section, setting

MAX_SIDE = 100

# fmt: off


class BatchSettings(Section, name="population", title="Population"):
    size: int = setting(
        75, "Size", "How many children each generation has.", 2, MAX_POPULATION, common=True)


class MapSettings(Section, name="map", title="Map"):
    side: int = setting(
        30, "Cells a side", "The map is a square grid with so many cells along each measure.",
        2, MAX_SIDE, effect=Effect.NEW_RUN, common=True)
    focus: float = setting(
        3.0, "Prefer strong cells",
        "At 0 every elite is as likely to be a parent. Above that, it is more likely the further "
        "it outscores the cells around it, and the fewer children it has had.", 0, 6)
    line: float = setting(
        0.3, "Pull of the mate",
        "A child moves along the line from its parent through a mate. This is the standard "
        "deviation of how far, where 1 reaches the mate. At 0 it has no mate.", 0, 2)
    suitors: int = setting(
        8, "Candidates", "The mate is the one most like the parent among so many random elites.",
        1, 50, hidden=True)
    measures: tuple[int, int] = setting(
        (0, 1), "Measures", "Which two of the task's measures span the map, counted from 0.",
        0, MAX_MEASURES - 1, effect=Effect.NEW_RUN)
    ranges: tuple[tuple[float, float], ...] = setting(
        (), "Ranges",
        "The map's [low, high] for each of the two. With none they are the task's own, or else "
        "twice what the first generation spans.", -1e9, 1e9, effect=Effect.NEW_RUN)
    offset: float | str = setting(
        "auto", "QD offset",
        "The QD score adds up how far each cell scores above this. auto is 0 or, if the first "
        "generation's map has negative scores, twice the lowest. Set a number to compare runs.",
        -1e9, 1e9, effect=Effect.NEW_RUN, words=("auto",), hidden=True)

    def unused(self) -> Iterator[str]:
        if not self.line:
            yield "suitors"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.measures[0] == self.measures[1]:
            yield "map.measures", "name two different measures."
        if len(self.ranges) not in (0, 2) or any(low >= high for low, high in self.ranges):
            yield "map.ranges", "give none, or two of [low, high], such as [[-1, 1], [0, 5]]."
