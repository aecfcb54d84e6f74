"""A script gets the Pareto front of a run with several objectives as a `ParetoFront`."""

from pathlib import Path

from neatlab.api.individual import Individual
from neatlab.core.files import refuse_existing
from neatlab.engine.history.front import Front, FrontPoint, front_at
from neatlab.engine.history.history import History
from neatlab.exchange.columns import Columns, front_columns
from neatlab.exchange.exports import export_front
from neatlab.storage.run_file import RunFile


class TradeOff(Individual):
    """A trade-off is a genome on the front. `objectives` has its validated means by name."""

    def __init__(self, file: RunFile, point: FrontPoint, names: list[str]) -> None:
        super().__init__(file.front_agent(point))
        self.objectives = dict(zip(names, point.means.tolist(), strict=True))
        self.solved = point.is_solved


class ParetoFront(list[TradeOff]):
    """A front lists the genomes that none has beaten in every objective, the best score first."""

    def __init__(self, file: RunFile, found: Front) -> None:
        super().__init__(TradeOff(file, point, found.names) for point in found.points)
        self._found = found

    @classmethod
    def of(cls, file: RunFile, history: History) -> "ParetoFront | None":
        found = front_at(history.events, len(history))
        return None if found is None else cls(file, found)

    @property
    def columns(self) -> Columns:
        """Return named columns with a row for each genome."""
        return front_columns(self._found)

    def save(self, path: str | Path, replace: bool = False) -> None:
        """Save the columns as a .csv file."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export_front(self._found, Path(path))
