"""In a task for two, the schedule also chooses the opponents, and matches choose the champion.

Neither stage knows the algorithm. Both read the hall of fame, which is the keeper's state.
"""

import math
from dataclasses import replace

import numpy as np

from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.results import Results
from neatlab.core.streams import Purpose, episode_seeds
from neatlab.engine.evaluation import validation
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.history.events import ChampionRated
from neatlab.engine.self_play.hall import Hall, HallMember
from neatlab.engine.self_play.matches import MatchResult, Tally, play_match
from neatlab.engine.self_play.ratings import USUAL_RATING, fit_ratings
from neatlab.engine.self_play.settings import SelfPlaySettings
from neatlab.engine.setup import Setup
from neatlab.engine.stages.keepers import ValidatingKeeper
from neatlab.engine.stages.schedule import EpisodeSchedule, ScheduleState
from neatlab.engine.stages.stage import Plan
from neatlab.network.network import Network
from neatlab.tasks.seats import COACH, Player

RATING_STARTS = 8  # against each member of the hall, from both seats


class SelfPlaySchedule(EpisodeSchedule):
    """A schedule whose episodes are games against the opponents that the settings ask for."""

    def __init__(self, setup: Setup, state: ScheduleState, champion_age: int, hall: Hall) -> None:
        super().__init__(setup, state, champion_age)
        self._hall = hall

    def plan(self, population: Population, explorers: np.ndarray) -> Plan:
        settings = self.setup.experiment.settings.of(SelfPlaySettings)
        opponents = self._hall.training_opponents(settings, self.setup.spec)
        plan = super().plan(population, explorers)
        return plan._replace(opponents=tuple(each.player for each in opponents))

    def review(self, results: Results) -> None:
        super().review(results)
        self.statistics["rally_length"] = float(results.lengths.mean())


class SelfPlayKeeper(ValidatingKeeper):
    """A keeper that makes a challenger win matches, on fresh starts and from both seats.

    The champion's validation scores are against the coach. They are only reported, and choose
    nothing. A new champion is rated by further games, since those that it was chosen by flatter it.
    """

    _starts_used = 0

    @property
    def _settings(self) -> SelfPlaySettings:
        return self.setup.experiment.settings.of(SelfPlaySettings)

    def _choose(self, challengers: np.ndarray) -> int:
        member = super()._choose(challengers)
        if self.setup.changes_rules and self.hall.members:
            self._rate_hall_again()
        if member != NOBODY:
            assert self.champion is not None
            record = self.champion.record
            newcomer = HallMember(
                record.promoted, record.genome, USUAL_RATING, Tally.of(np.array(record.scores))
            )
            self.events.append(self._admit(newcomer, self.champion.network))
        self.statistics["coach_rating"] = (
            round(self.hall.coachs_rating(), 1) if self.events else self._totals["coach_rating"]
        )
        self.steps = self._evaluator.steps
        self.statistics["champion_rating"] = self.hall.members[-1].rating
        return member

    def _challenge(self, member: int) -> bool:
        challenger = self._network(member)
        if self.champion and not self._is_better(challenger, self.champion.network):
            return False
        evaluator = self._evaluator
        seeds = self.champion.record.seeds if self.champion else validation.first_seeds(evaluator)
        seeds = np.array(seeds)
        self._install(member, seeds.tolist(), evaluator.scores(challenger, seeds).tolist())
        return True

    def _is_better(self, challenger: Network, champion: Network) -> bool:
        """Return whether the challenger leads the champion by more than one standard error.

        In self-play it must then beat the hall too, or strategies could go round in circles. With a
        fixed opponent, what counts is how the two do against that opponent.
        """
        settings = self._settings
        seeds = self._fresh_seeds(settings.games)
        if settings.opponents != "own past":
            (fixed,) = self.hall.training_opponents(settings, self.setup.spec)
            ours, theirs = (
                self._play(each, fixed.player, seeds) for each in (challenger, champion)
            )
            return _is_clear_lead(Estimate.of((ours.scores - theirs.scores).mean(axis=1)))
        if not _is_clear_lead(self._play(challenger, champion, seeds).estimate):
            return False
        earlier = list(self.hall.networks.values())[:-1]
        starts = math.ceil(settings.games / max(len(earlier), 1))
        matches = [self._play(challenger, each, self._fresh_seeds(starts)) for each in earlier]
        return not matches or sum(match.scores.sum() for match in matches) > 0

    def _admit(self, newcomer: HallMember, network: Network) -> ChampionRated:
        """Rate a champion by matches against the hall of fame, and give it a place there.

        The first member of a hall has nobody to play, and keeps the rating that it came with.
        """
        hall, own = self.hall, newcomer.generation
        tallies = {other: self._tally(network, player) for other, player in hall.networks.items()}
        rating, error = newcomer.rating, 0.0
        if tallies:
            matches = [(own, other, tally) for other, tally in tallies.items()]
            rating, error = (round(each, 1) for each in fit_ratings(matches, hall.ratings)[own])
        self.hall = hall.with_champion(
            newcomer._replace(rating=rating), network, self._settings.hall
        )
        results = [[other, *tally] for other, tally in tallies.items()]
        return ChampionRated(
            rating=rating, error=error, matches=results, coach=[*newcomer.against_coach]
        )

    def _rate_hall_again(self) -> None:
        """Let the members enter the hall anew, oldest first, since the rules have changed."""
        before, self.hall = self.hall, Hall()
        for member in before.members:
            network = before.networks[member.generation]
            rated = self._admit(member._replace(against_coach=self._tally(network, COACH)), network)
        self.events.append(replace(rated, is_revision=True))

    def _tally(self, first: Network, second: Player) -> Tally:
        return self._play(first, second, self._fresh_seeds(RATING_STARTS)).tally

    def _play(self, first: Network, second: Player, seeds: np.ndarray) -> MatchResult:
        evaluator = self._evaluator
        match = play_match(evaluator.executor, evaluator.task, evaluator.spec, first, second, seeds)
        evaluator.steps += match.steps
        return match

    def _fresh_seeds(self, count: int) -> np.ndarray:
        """Return seeds that no other match of the run has, and that the coach's games have not."""
        self._starts_used += count
        generation = self.setup.generation + 1  # those of generation 0 are the coach's
        seeds = episode_seeds(self.setup.seed, generation, Purpose.VALIDATION, self._starts_used)
        return seeds[-count:]


def _is_clear_lead(lead: Estimate) -> bool:
    return lead.mean > lead.error
