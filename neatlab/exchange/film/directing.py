"""A run's film has a title, a scene for each moment of its story, and a closing card."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, repeat

import numpy as np
from PIL import Image

from neatlab.engine.agent import Agent
from neatlab.engine.evaluation.champion import ChampionRecord
from neatlab.engine.evaluation.scores import comparable
from neatlab.exchange.film.captions import closing_card, episode_notes, headline_of, opening_card
from neatlab.exchange.film.curve_picture import curve_picture
from neatlab.exchange.film.encoding import FRAMES_PER_SECOND
from neatlab.exchange.film.layout import GAME, FrameLayout
from neatlab.exchange.film.network_picture import NetworkPicture
from neatlab.exchange.film.story import may_have_picture, story_of
from neatlab.exchange.film.take import Take, timing_of
from neatlab.exchange.palette import DARK, LIGHT
from neatlab.exchange.species_colours import SpeciesColours
from neatlab.network.network import Network
from neatlab.runs.groups import generation_group
from neatlab.storage.run_file import RunFile
from neatlab.tasks.games.kit.task import GameTask
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.user.code import UserCode

SECONDS = 40  # a film is shorter if its episodes are
TITLE_SECONDS, CLOSING_SECONDS, STILL_SECONDS = 2, 3, 3
SHORTEST_SCENE, LONGEST_SCENE = 2.5, 18  # seconds
CHAMPION_WEIGHT = 2.5  # the last scene may be so many times as long as another
PAUSE, DISSOLVE, GROWTH = 18, 8, 20  # frames: after an episode, between shots, and for the curve
MOST_IN_A_GAME, MOST_SIMULATORS, MOST_BOARDS = 60, 20, 6
# A game that takes longer to draw gets a new picture only every second or third frame.
DRAWING_SECONDS, LONGEST_STRIDE = 0.018, 3

Frames = Iterator[Image.Image]


def frames_of(
    file: RunFile, code: UserCode | None, is_dark: bool, report: Callable[[float], None]
) -> Frames:
    """Yield the frames, and report the share that is done. A still frame stays the same object."""
    return _dissolved(Director(file, code, is_dark).frames(report))


class Director:
    """A director turns a run's story into frames, and shares the film's time among its scenes."""

    def __init__(self, file: RunFile, code: UserCode | None, is_dark: bool) -> None:
        self._file, self._code = file, code
        self._palette = DARK if is_dark else LIGHT
        self._canvas = Canvas(*GAME.size, is_dark)
        self._story = story_of(file)
        self._colours = SpeciesColours(self._story.history)
        self._has_game = self._can_draw(self._agent(self._story.moments[0]))
        overline = f"{self._story.title}  ·  {file.experiment.algorithm_type.title}"
        plotted = "rating" if self._story.is_rated else "score"
        self._layout = FrameLayout(overline, plotted, self._has_game, self._palette)
        self._poster: Image.Image | None = None  # the game's latest picture

    def frames(self, report: Callable[[float], None]) -> Iterator[Image.Image | None]:
        """Yield each frame, and None where one shot dissolves into the next."""
        story = self._story
        card = partial(self._layout.title_card, is_high=self._file.experiment.task.has_gait)
        weights = [*[1.0] * (len(story.moments) - 1), CHAMPION_WEIGHT]
        left = float(SECONDS - TITLE_SECONDS - CLOSING_SECONDS)
        has_opened = False
        for place, weight in enumerate(weights):
            seconds = min(left * weight / sum(weights[place:]), LONGEST_SCENE)
            for count, frame in enumerate(self._scene(place, seconds - PAUSE / FRAMES_PER_SECOND)):
                done = sum(weights[:place]) + weight * min(count / FRAMES_PER_SECOND / seconds, 1)
                report(done / sum(weights))
                if not has_opened:  # only now is there a picture to put behind the title
                    has_opened, opening = True, card(self._poster, opening_card(story))
                    yield from [*[opening] * TITLE_SECONDS * FRAMES_PER_SECOND, None]
                left -= bool(frame) / FRAMES_PER_SECOND
                yield frame
            yield None
        ending = card(self._poster, closing_card(story, self._agent(story.moments[-1])))
        yield from [ending] * CLOSING_SECONDS * FRAMES_PER_SECOND

    def _scene(self, place: int, seconds: float) -> Iterator[Image.Image | None]:
        """Yield a moment's frames. With time to spare, the last champion plays more episodes."""
        moment = self._story.moments[place]
        agent = self._agent(moment)
        network = NetworkPicture(agent, self._layout.network.size, self._palette)
        backdrops = self._backdrops(place, agent)
        if self._has_game:
            others = self._others(place, agent)
            canvas, before = self._canvas, self._story.moments[place - 1]
            if place and self._story.rule_change_before(place) is None:
                holder = f"Generation {before.scored:,}"
                canvas = canvas._replace(record=before.score, record_holder=holder)
            is_last = place == len(self._story.moments) - 1
            if self._story.is_rated and place and not is_last:  # it plays the last scene's champion
                agent = agent.facing(f"generation {before.scored:,}", self._agent(before).network)
            for count, seed in enumerate(_typical_seeds(moment)[: None if is_last else 1]):
                if count:
                    backdrops = backdrops[-1:]
                    yield None
                with closing(Take(agent, seed, others, canvas)) as take:
                    for frame in self._episode(agent, take, seconds, network, backdrops):
                        seconds -= bool(frame) / FRAMES_PER_SECOND
                        yield frame
                    if is_last:  # the closing words need a picture with no record marked in it
                        take.canvas = self._canvas
                        self._poster = take.shot(take.trace.steps).picture or self._poster
                if seconds < SHORTEST_SCENE or agent.spec.is_exact:
                    break
            return
        picture = network.at_rest()
        for backdrop in backdrops:
            backdrop.paste(picture, self._layout.network[:2])
        yield from backdrops
        yield from repeat(backdrops[-1], STILL_SECONDS * FRAMES_PER_SECOND - len(backdrops))

    def _episode(
        self,
        agent: Agent,
        take: Take,
        seconds: float,
        network: NetworkPicture,
        backdrops: list[Image.Image],
    ) -> Iterator[Image.Image | None]:
        trace = take.trace
        steps, speed, cut = timing_of(
            trace.steps, trace.frames_per_second, seconds, may_hurry=not agent.task.has_gait
        )
        stride = _stride_of(take)
        pause = max(PAUSE, round(SHORTEST_SCENE * FRAMES_PER_SECOND) - len(steps))
        shown, shot = 0, take.shot(0)
        for count, step in enumerate([*steps, *[trace.steps] * pause]):
            if count == cut:
                yield None
            if step != shown and (count % stride == 0 or count == cut):
                shown, shot = step, take.shot(step)
            if count < max(len(steps) + stride, len(backdrops)):  # after that, nothing moves
                frame = backdrops[min(count, len(backdrops) - 1)].copy()
                frame.paste(network.deciding(trace, shown), self._layout.network[:2])
                if shot.picture:
                    self._poster = shot.picture
                    notes = episode_notes(take, shown, shot.alive, speed, agent.spec)
                    self._layout.add_game(frame, shot.picture, shown / trace.steps, notes)
            yield frame

    def _backdrops(self, place: int, agent: Agent) -> list[Image.Image]:
        """Return a scene's backdrop for each frame in which its curve grows."""
        story, layout = self._story, self._layout
        since, until = story.moments[max(place - 1, 0)].scored, story.moments[place].scored
        if place == len(story.moments) - 1:
            until = len(story.history) - 1
        eased = 1 - np.linspace(1, 0, GROWTH) ** 2
        headline = headline_of(story, place, agent)
        return [
            layout.backdrop(headline, curve_picture(story, at, layout.curve.size, self._palette))
            for at in np.unique(since + (until - since) * eased)
        ]

    def _agent(self, moment: ChampionRecord) -> Agent:
        return self._file.champion(moment.scored).with_code(self._code)

    def _can_draw(self, agent: Agent) -> bool:
        if not may_have_picture(agent.task):
            return False
        with closing(agent.task.scene()) as scene:
            scene.begin(agent.network, 0)
            return scene.draw(self._canvas) is not None

    def _others(self, place: int, champion: Agent) -> list[tuple[Network, str]]:
        """Return the members of its generation that play beside a champion, with their colours.

        The last champion plays alone. So does each gain in a game where all need their own board.
        """
        task = champion.task
        is_compiled = isinstance(task, GameTask)
        if place == len(self._story.moments) - 1:
            return []
        if task.shares_world:
            most = MOST_IN_A_GAME if is_compiled else MOST_SIMULATORS
        elif place == 0 and is_compiled:
            most = MOST_BOARDS
        else:
            return []
        group = generation_group(self._file, self._story.moments[place].scored)
        others = [
            (agent.network, self._colours.of(species))
            for agent, species in zip(group.agents, group.species, strict=True)
            if agent.origin.genome != champion.origin.genome
        ]
        places = np.linspace(0, len(others) - 1, min(len(others), most - 1))
        return [others[round(each)] for each in places]


def _typical_seeds(champion: ChampionRecord) -> list[int]:
    """Return the seeds of the median validation episode, and then of the two quartiles."""
    order = comparable(np.array(champion.scores)).argsort(kind="stable")
    places = (order[int((len(order) - 1) * share)] for share in (0.5, 0.25, 0.75))
    return list(dict.fromkeys(champion.seeds[place] for place in places))


def _stride_of(take: Take) -> int:
    """Return for how many frames each picture must stay, for the film to be made in time."""
    seconds = math.inf
    for _ in range(3):
        began = time.process_time()
        take.shot(0)
        seconds = min(seconds, time.process_time() - began)
    return min(int(seconds / DRAWING_SECONDS) + 1, LONGEST_STRIDE)


def _dissolved(frames: Iterable[Image.Image | None]) -> Frames:
    """Blend the frame before each None into those that follow it."""
    shares: Iterator[float] = repeat(1)
    before = last = None
    for frame in frames:
        if frame is None:
            before, shares = last, chain(np.arange(1, DISSOLVE) / DISSOLVE, repeat(1))
            continue
        share = next(shares)
        last = Image.blend(before, frame, share) if before and share < 1 else frame
        yield last
