"""The game's Tournament view, which shows the standings of a game for two, and one of its games."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from neatlab.exchange.contest import EXAMPLE
from neatlab.exchange.tournament import Standing
from neatlab.gui import wording
from neatlab.gui.models.models import Models
from neatlab.gui.panes.game.contest_view import ABOUT_EXAMPLE, ContestView
from neatlab.gui.panes.game.seat_bar import BELOW_SCORE
from neatlab.gui.widgets.job_bar import JobBar
from neatlab.gui.widgets.screen import Screen
from neatlab.gui.widgets.table import Column
from neatlab.tasks.games.kit.colours import PLAYER, RIVAL, themed

TABLE_WIDTH = 290
CLEAR = "#00000000"  # a swatch that only keeps the names in line
RATING_HELP = (
    "A fit to all the games, with its standard error. The mean is 1,000, and a lead of 400 gives "
    "odds of ten to one."
)
SHARE_HELP = "The share of its games that it won. A draw counts as half a win."


class TournamentView(ContestView):
    def __init__(self, models: Models) -> None:
        self._tournament = tournament = models.stage.tournament
        super().__init__(models, tournament, Screen(models.theme), "Play another game")
        self.picture.banner_drop = BELOW_SCORE
        self.players = QLabel(textFormat=Qt.TextFormat.RichText)
        self.players.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.players.setMinimumWidth(1)
        self.table.chosen.connect(lambda row: tournament.challenge(self._standings[row].entrant))
        self._game.insertWidget(0, self.players)
        self._results.insertWidget(1, JobBar(tournament.job))

    def refresh(self) -> None:
        super().refresh()
        tournament = self._tournament
        colours = [themed(each, self.models.theme.palette.is_dark) for each in (PLAYER, RIVAL)]
        tournament.colours = colours[:1]
        self._side.setFixedWidth(self.models.theme.scaled(TABLE_WIDTH))
        if (tabled := (self._standings, tournament.pair, colours)) != self._tabled:
            self._tabled = tabled
            self._show_standings(colours)

    @property
    def _standings(self) -> list[Standing]:
        return self._tournament.played.standings if self._tournament.played else []

    def _message(self) -> str:
        tournament = self._tournament
        if len(tournament.entrants) == 1:
            return "Add champions, and all will play against all."
        if tournament.job.is_busy:
            return f"The {len(tournament.entrants)} champions are playing all against all…"
        if tournament.entrants and not tournament.played:
            return "The tournament was not played to its end."
        return super()._message()

    def _banner(self) -> str:
        tournament = self._tournament
        if tournament.frame is None or not 0 < tournament.steps <= tournament.step:
            return ""
        (score,) = tournament.frame.scores
        winner = tournament.entrants[tournament.pair[int(score < 0)]].name
        return f"{self.as_subject(winner)} wins this game" if score else "A draw"

    def _show_standings(self, colours: list[str]) -> None:
        tournament, standings = self._tournament, self._standings
        names = [name for name, _ in tournament.entrants]
        swatches = dict(zip(tournament.pair, colours, strict=True)) if standings else {}
        order = np.array([each.entrant for each in standings], int)

        def figures(title: str, help: str, texts: list[str]) -> Column:
            return Column(title, range(len(texts)), help, texts.__getitem__)

        columns = [
            Column("", [each.place for each in standings]),
            Column("Champion", order, "", names.__getitem__, lambda at: swatches.get(at, CLEAR)),
            figures("Rating", RATING_HELP, [each.rating_text for each in standings]),
            figures("Won", SHARE_HELP, [f"{each.tally.share:.0%}" for each in standings]),
        ]
        self.table.fill(columns, order == tournament.pair[0])
        marks = (wording.legend_markup({names[at]: colour}) for at, colour in swatches.items())
        self.players.setText("&nbsp; against &nbsp;".join(marks))
        notes = [ABOUT_EXAMPLE] if EXAMPLE in names else []
        if tournament.played:
            games = 2 * len(tournament.played.seeds)
            notes.append(f"Each pair played {games} games. Click two names to watch them meet.")
        self.about.setText(" ".join(notes))
