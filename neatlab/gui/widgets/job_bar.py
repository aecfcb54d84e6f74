"""A job's progress, and the link that cancels it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from neatlab.gui.models.job import Job
from neatlab.gui.widgets.plain import row, tool_button


class JobBar(QWidget):
    """A progress bar that is visible while its job is busy."""

    def __init__(self, job: Job, verb: str = "Cancel") -> None:
        super().__init__()
        self._job = job
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.cancel = tool_button(verb, job.cancel, "link")
        self.setLayout(row(self.bar, self.cancel))
        job.progressed.connect(self._show_progress)
        job.changed.connect(self._show)
        self.hide()

    def _show_progress(self, share: float) -> None:
        self.bar.setValue(round(share * 1000))

    def _show(self) -> None:
        self.setVisible(self._job.is_busy)
