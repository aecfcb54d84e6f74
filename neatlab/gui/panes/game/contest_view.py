"""The game's Race it view, in which named champions share one world, beside their results."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from neatlab.exchange.contest import EXAMPLE, places_of
from neatlab.exchange.palette import LIGHT
from neatlab.gui import wording
from neatlab.gui.models.contest_model import SEEDS, YOURS, ContestModel
from neatlab.gui.models.models import Models
from neatlab.gui.models.theme import Theme
from neatlab.gui.panes.game.view import GameView
from neatlab.gui.widgets.plain import button, column, container, label, row, tip, tool_button
from neatlab.gui.widgets.playback_controls import PlaybackControls
from neatlab.gui.widgets.screen import Screen
from neatlab.gui.widgets.table import Column, Table

TABLE_WIDTH, WIDTH_OF_MEANS = 220, 80
LONGEST_TAG = 110  # pixels
TABLES_A_SECOND = 3
ABOUT_EXAMPLE = f"{EXAMPLE} is a trained champion that comes with neatlab."
MEAN_HELP = f"The mean of the same {len(SEEDS)} episodes for each. It decides the places."


class TaggedScreen(Screen):
    """Shows each player's name above it, or else below it, unless other names are in the way."""

    def __init__(self, theme: Theme, contest: ContestModel) -> None:
        super().__init__(theme)
        self._contest = contest

    def paint_over(self, painter: QPainter) -> None:
        contest, area = self._contest, self.image_area
        if not (contest.steps and contest.frame and (picture := contest.frame.picture)):
            return
        places = picture.places * area.width() / picture.pixels.shape[1]
        metrics = painter.fontMetrics()
        taken: list[QRectF] = []
        for player in picture.order[np.isfinite(places[picture.order, 0])].tolist():
            left, top, right, bottom = places[player].tolist()
            name = contest.entrants[player].name
            name = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, LONGEST_TAG)
            width, height = metrics.horizontalAdvance(name) + 12, metrics.height() + 2
            x = area.left() + np.clip((left + right - width) / 2, 0, area.width() - width)
            tops = np.clip([top - height - 3, bottom + 3], 0, area.height() - height)
            tags = (QRectF(x, area.top() + y, width, height) for y in tops)
            if tag := next((tag for tag in tags if not any(map(tag.intersects, taken))), None):
                taken.append(tag)
                self._paint_tag(painter, tag, name, QColor(contest.colours[player]))

    def _paint_tag(self, painter: QPainter, tag: QRectF, name: str, colour: QColor) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(tag, 5, 5)
        painter.setPen(QColor(LIGHT.text if colour.lightness() > 135 else LIGHT.card))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)


class ContestView(GameView):
    """Shows a race or a tournament, beside the table of its results."""

    def __init__(self, models: Models, contest: ContestModel, screen: Screen, again: str) -> None:
        super().__init__(models, contest, screen)
        self._contest = contest
        self.dice = tool_button(again, contest.race_again)
        models.theme.set_icon(self.dice, "dice-5-outline")
        self.controls = PlaybackControls(contest, models.theme, self.dice, shows_length=True)
        self.table = Table("Results", stretching=1)
        self.table.setSortingEnabled(False)
        self.add = button("Add champions…", contest.adding.emit, "Choose one file, or many")
        self.clear = button("Clear", self._clear, "Remove the added champions")
        self.about = label(role="muted", wraps=True)
        self._tabled: object = None  # what the table was last filled from
        self._game = column(screen, spacing=4)
        self._results = column(self.table, self.about, row(self.add, self.clear), spacing=4)
        self._side = container(self._results)
        self.setLayout(column(row(self._game, self._side, spacing=10), self.controls, spacing=4))

    @property
    def caption(self) -> str:
        if not self._contest.entrants:
            return ""
        name, host = self._contest.entrants[0]
        if (creation := self.models.yours.holding(host.task)) and creation.settings:
            return f"On {creation.name}"
        return f"In the world of {name}" if self.models.selection.is_external else ""

    @property
    def is_newest(self) -> bool:
        return self._contest.host is not None and self.is_leader(self._contest.host.agent)

    def follow_live(self) -> None:
        super().follow_live()
        self.models.stage.play_again()

    def refresh(self) -> None:
        contest = self._contest
        contest.canvas = self.picture.canvas()
        self.controls.refresh()
        self.dice.setVisible(contest.host is not None and not contest.host.agent.spec.is_exact)
        self.clear.setVisible(bool(contest.files))
        self.display(contest.pixels, self._banner(), self._message())

    def _banner(self) -> str:
        raise NotImplementedError

    def as_subject(self, name: str) -> str:
        return "Your champion" if name == YOURS else name

    def _message(self) -> str:
        advice = "Press Start to evolve a champion, or add some from files."
        return "" if self._contest.host else self.before_first(advice)

    def _clear(self) -> None:
        self._contest.files.clear()
        self.models.stage.play_again()


class RaceView(ContestView):
    def __init__(self, models: Models) -> None:
        contest = models.stage.contest
        screen = TaggedScreen(models.theme, contest)
        super().__init__(models, contest, screen, "Race in a new episode")
        self.table.chosen.connect(self._follow_row)
        self._order = np.zeros(0, int)  # the entrant of each row

    def refresh(self) -> None:
        super().refresh()
        contest = self._contest
        width = TABLE_WIDTH + WIDTH_OF_MEANS * contest.needs_means
        self._side.setFixedWidth(self.models.theme.scaled(width))
        moment = contest.step * TABLES_A_SECOND // contest.frames_per_second
        tabled = moment, contest.steps, contest.step == contest.steps, contest.means
        if tabled != self._tabled:
            self._tabled = tabled
            self._fill_table()

    def _banner(self) -> str:
        contest = self._contest
        if contest.frame is None or not contest.steps:
            return ""
        if contest.step < contest.steps:
            return self.solved_banner()
        if len(contest.entrants) == 1:
            return "Add champions to race against"
        first, *others = np.flatnonzero(places_of(contest.frame.scores) == 1)
        winner = self.as_subject(contest.entrants[first].name)
        return "A draw" if others else f"{winner} wins this race"

    def _fill_table(self) -> None:
        contest = self._contest
        if contest.frame is None or not contest.steps:
            self.table.fill([Column("", []), Column("Champion", [], colour=str)])
            self.about.clear()
            return
        scores = np.full(len(contest.entrants), np.nan)
        scores[: len(contest.colours)] = contest.frame.scores
        places = places_of([mean.mean for mean in contest.means] or scores)
        self._order = order = places.argsort(kind="stable")
        names = [name for name, _ in contest.entrants]
        colours = dict(enumerate(contest.colours))
        unit = wording.capitalised(wording.unit_name(contest.entrants[0].agent.spec.unit))
        means = [str(mean) for mean in contest.means] or ["…"] * len(names)
        columns = [
            Column("", places[order]),
            Column("Champion", order, "", names.__getitem__, lambda at: colours.get(at, "")),
            Column(unit, scores[order].round(2), "In the race on show"),
        ]
        if contest.needs_means:
            columns.append(Column("Mean", order, MEAN_HELP, means.__getitem__))
        self.table.fill(columns, order == contest.focus)
        others = contest.other_rules
        who = wording.counted(len(others), "champion") if len(others) > 2 else " and ".join(others)
        note = f"{who} evolved under other rules than these." if others else ""
        self.about.setText(ABOUT_EXAMPLE if EXAMPLE in names else note)
        self.about.setToolTip(tip("\n".join(f"{n}: {'; '.join(of)}" for n, of in others.items())))

    def _follow_row(self, row: int) -> None:
        self._contest.followed = int(self._order[row])
