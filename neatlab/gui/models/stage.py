"""Holds the game pane's view. Only the chosen view is simulated and drawn."""

from enum import Enum
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from neatlab.exchange.contest import Entrant
from neatlab.gui.models.contest_model import YOURS, ContestModel
from neatlab.gui.models.crowd_model import CrowdModel
from neatlab.gui.models.job import Job
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.match_model import MatchModel
from neatlab.gui.models.playback import Playback
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.models.replay_model import ReplayModel
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.timeline import Timeline
from neatlab.gui.models.tournament_model import TournamentModel
from neatlab.gui.models.world_editing import WorldEditing
from neatlab.gui.models.world_mover import CHANGED_WORLD, moved
from neatlab.gui.models.yours import Yours

NEWER_BY = 1.2  # a waiting match is not loaded again for each of many new champions


class View(Enum):
    POPULATION = "Population"
    CHAMPION = "Champion"
    PLAY = "Play it"
    RACE = "Race it"
    TOURNAMENT = "Tournament"  # in place of a race, in a game for two


class StageModel(QObject):
    """Switches between the game's views, and only in answer to the user.

    All views but Champion share one render process.
    """

    changed = Signal()

    def __init__(
        self,
        parent: QObject,
        lab: Lab,
        selection: Selection,
        playback: Playback,
        timeline: Timeline,
        yours: Yours,
        job: Job,
    ) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self._playback = playback
        self.renderer = RenderProcess(self, lab.code)
        self.crowd = CrowdModel(self, self.renderer, lab, selection, timeline)
        self.match = MatchModel(self, self.renderer)
        self.editing = WorldEditing(self, self.renderer, lab, selection, yours)
        self.contest = ContestModel(self, self.renderer, lab.background, job)
        self.tournament = TournamentModel(self, self.renderer, lab.background, job)
        self.tournament.files = self.contest.files
        self.contests = {View.RACE: self.contest, View.TOURNAMENT: self.tournament}
        self._yours = yours
        self.view = View.CHAMPION
        self._evolving_view = self._first_view()
        self.is_evolving = False
        self.is_editing = False
        self._is_shown = False
        self._was_live = True
        # A pane that is moved is hidden for a moment, which must not restart its replay.
        self._settle = QTimer(self, singleShot=True, interval=0)
        self._settle.timeout.connect(self._activate)
        lab.draft.replaced.connect(self._follow_preset)
        lab.draft.changed.connect(self._find_opponent)
        lab.advanced.connect(self._find_opponent)
        for contest in self.contests.values():
            contest.ticked.connect(partial(self._race_newer_champion, contest))
        for model in (self.match, self.editing.preview, playback):
            model.moved.connect(partial(self._take_pictures, model))
        lab.replaced.connect(self._turn_to_new_run)
        selection.changed.connect(self._follow_selection)
        playback.wanted.connect(lambda: self.show(View.CHAMPION))

    @property
    def contest_view(self) -> View:
        """The view in which champions of the game on show compete."""
        task = (self._selection.current or self._lab.draft.experiment).task
        return View.TOURNAMENT if task.seats == 2 else View.RACE

    def offers(self, view: View) -> bool:
        own = self._lab.draft.experiment.task
        if view is View.POPULATION:
            return own.largest_crowd > 0 and (bool(self._lab.history) or not self._selection.agent)
        task = (self._selection.current or self._lab.draft.experiment).task
        if view in self.contests:
            return view is self.contest_view and task.largest_crowd > 0 and task.remembers
        return view is View.CHAMPION or task.has_keys

    def show(self, view: View) -> None:
        if self.is_editing:
            self.set_editing(False)
        self.view = view if self.offers(view) else View.CHAMPION
        if self.view is View.POPULATION and self._selection.is_outside_generations:
            self._selection.follow_live()
        self._activate()

    def set_evolving(self, is_evolving: bool) -> None:
        """Note whether the Evolve workspace is open, and switch the game's view to suit.

        Evolve returns to the view that it last had. Other workspaces show the Champion view.
        """
        if self.is_evolving:
            self._evolving_view = self.view
        self.is_evolving = is_evolving
        if is_evolving and self._selection.is_of_another_task:
            self._selection.follow_live()  # or it would play beside the plots of another task
        is_kept = is_evolving and not self._selection.is_outside_generations
        self.show(self._evolving_view if is_kept else View.CHAMPION)

    def set_editing(self, is_editing: bool) -> None:
        was_editing = self.is_editing
        self.is_editing = is_editing and self.editing.editor is not None
        if was_editing and not self.is_editing:
            self.editing.finish()
        self._activate()

    def set_shown(self, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._settle.start()

    def play_again(self) -> None:
        """Begin the match or the contest anew, if one is on show."""
        if not any(map(self._is_on, (View.PLAY, *self.contests))):
            return
        selection = self._selection
        selection.catch_up()
        is_live = selection.is_live  # then an edit may still wait for the next generation
        agent = (
            moved(selection.current, self.editing.mover.settings_task)
            if is_live
            else selection.agent
        )
        if self.view is View.PLAY:
            self.match.load(agent or self._lab.draft.experiment.task)
        else:
            name = YOURS if is_live else selection.caption.removesuffix(CHANGED_WORLD)
            self.contests[self.view].load(Entrant(name, agent) if agent else None)

    def reload(self) -> None:
        """Load the view on show again, after the user's code has changed."""
        self.crowd.reload()
        self.play_again()

    def close(self) -> None:
        self._settle.stop()
        for model in (self.crowd, self.match, *self.contests.values(), self.editing.preview):
            model.close()
        self.renderer.close()

    def _is_on(self, view: View) -> bool:
        return self._is_shown and not self.is_editing and self.view is view

    def _activate(self) -> None:
        """Start the chosen view, after the others have released the render process."""
        is_editing = self._is_shown and self.is_editing
        if not self._is_on(View.POPULATION):
            self.crowd.set_active(False)
        if not self._is_on(View.PLAY):
            self.match.load(None)
        for view, contest in self.contests.items():
            if not self._is_on(view):
                contest.load(None)
        self.editing.set_active(is_editing)
        self.crowd.set_active(self._is_on(View.POPULATION))
        leads = {View.POPULATION: self.crowd, View.PLAY: self.match, **self.contests}
        self._playback.synchronise_with(leads.get(self.view) if self._is_on(self.view) else None)
        if self.crowd.is_active and not self._lab.history:
            self.renderer.start()
        self._find_opponent()
        self.changed.emit()

    def _find_opponent(self) -> None:
        """Begin the match or the race once there is a champion. Until then the user plays alone."""
        agent = self._selection.current
        if self._is_on(View.PLAY) and self.match.opponent is None:
            is_wanted = agent and not (self.match.task and self.match.stand_in)
            is_stale = not agent and self.match.task != self._lab.draft.experiment.task
            if is_wanted or is_stale:
                self.play_again()
        elif self._is_on(View.PLAY):
            self._meet_newer_champion()
        elif (contest := self.contests.get(self.view)) and contest.host is None and agent:
            self.play_again()

    def _meet_newer_champion(self) -> None:
        """Give a match that still waits for its first key the newest champion."""
        match, leader = self.match, self._selection.leader
        is_waiting = match.frame and match.frame.step == 0 and not match.is_playing
        if is_waiting and self._selection.is_live and match.opponent and leader:
            newest, met = leader.origin.generation, match.opponent.origin.generation
            if newest > NEWER_BY * met + 10:
                self.play_again()

    def _race_newer_champion(self, contest: ContestModel) -> None:
        """Race the newest champion once this race is decided or outdated, or the run halts."""
        lab, host, leader = self._lab, contest.host, self._selection.leader
        if self._selection.is_live and host and leader and host.agent.network is not leader.network:
            is_outdated = contest.is_outdated(host.agent.origin.generation, len(lab.history))
            if contest.is_decided or is_outdated or not lab.is_advancing:
                self.play_again()

    def _take_pictures(self, model: MatchModel | ReplayModel) -> None:
        task = model.task if isinstance(model, MatchModel) else model.agent and model.agent.task
        if task and model.frame and model.frame.picture is not None:
            self._yours.take_pictures(task, model.renderer)

    def _turn_to_new_run(self) -> None:
        self.match.load(None)
        for contest in self.contests.values():
            contest.load(None)
        if self._lab.history:  # the user has opened a saved run
            self._follow_preset()
        elif self.is_editing:
            self.editing.forget()
            self.set_editing(False)

    def _first_view(self) -> View:
        """Return Population if the pace waits for generations to be watched, or else Champion."""
        draft = self._lab.draft
        is_slow_start = draft.value("run.watch_first") and not self._lab.history
        is_watched = draft.value("run.watch_each") or is_slow_start
        has_crowd = draft.experiment.task.largest_crowd > 0
        return View.POPULATION if is_watched and has_crowd else View.CHAMPION

    def _follow_preset(self) -> None:
        if self._lab.is_active:  # the run's search has tuned itself, and its task is the same
            return
        self.match.take_seat(self._lab.draft.experiment.task, 0, None)
        self._evolving_view = self._first_view()
        self.editing.forget()
        self.is_editing = False
        self.view = self._evolving_view if self.is_evolving else View.CHAMPION
        self._settle.start()

    def _follow_selection(self) -> None:
        selection = self._selection
        is_another_choice = not (selection.is_live and self._was_live)
        self._was_live = selection.is_live
        if self.is_editing and is_another_choice:
            self.editing.forget()
            self.set_editing(False)
        has_left_crowd = self.view is View.POPULATION and selection.is_outside_generations
        if has_left_crowd or (self.view is not View.POPULATION and not self.offers(self.view)):
            self.show(View.CHAMPION)
        elif is_another_choice:
            self.play_again()
