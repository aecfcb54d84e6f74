"""The driver uses the real window as a person would: by its buttons, menus, fields and dialogs."""

import csv

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)

from neatlab.gui.models.crowd_model import Players
from neatlab.gui.models.open_run import Status
from neatlab.gui.panes.runs import RunsPane
from neatlab.gui.panes.settings import SettingsPane
from neatlab.gui.window import Window
from neatlab.storage.presets import load_preset

LEFT = Qt.MouseButton.LeftButton
FULL_SPEED = {"run.pace": 0, "run.watch_each": False, "run.watch_first": 0}


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


class Driver:
    def __init__(self):
        self.launch()

    def launch(self):
        self.window = Window()
        self.window.show()
        self.window.activateWindow()
        self.models, self.toolbar = self.window.models, self.window.toolbar
        self.model, self.playback = self.models.lab, self.models.playback
        self.selection, self.stage = self.models.selection, self.models.stage
        self.idle()

    def quit(self):
        self.window.quit_unasked()
        self.window.deleteLater()

    def relaunch(self):
        self.quit()
        self.launch()

    def reset(self):
        """Undo what a test has done, which is much quicker than a launch."""
        for popup in (*self.window.findChildren(QDialog), *self.window.findChildren(QMenu)):
            popup.close()
        self.model.choose(load_preset("snake"))
        self.playback.speed = self.stage.match.speed = self.stage.crowd.speed = None
        self.models.timeline.overlays.clear()
        self.stage.contest.files.clear()
        self.window.commands.making.method = None
        if self.models.theme.choice != "system":
            self.models.theme.choose("system")
        for box in self.window.findChildren(QComboBox):
            if box.accessibleName() in ("Plot by", "What to plot", "Which genomes"):
                box.setCurrentIndex(0)
        self.stage.crowd.players = Players.GENERATION
        self.window.panes.pane(SettingsPane).show_all(False)
        self.window.panes.enter(None)
        self.window.gallery.show_more(False)
        self.models.preferences.clear()
        self.window.resize(1366, 768)
        self.window.activateWindow()  # a dialog leaves it inactive, and so deaf to shortcuts
        self.until(lambda: self.models.background.is_idle)
        self.models.library.opened, self.models.library.entries = frozenset(), []
        self.window.panes.pane(RunsPane).list.clear()

    def open(self, path):
        self.window.commands.open(path)
        self.until(lambda: self.model.file and self.model.file.path == path)

    def idle(self, milliseconds=30):
        # QTest's own waiting holds the GIL, and would starve the other threads.
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def until(self, holds):
        for _ in range(3000):
            if holds():
                return self.idle()
            self.idle(20)
        raise AssertionError(
            f"it never happened: {self.window.status.line.text()}, {self.dialog(False)}"
        )

    def click(self, widget, at=None):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=at or widget.rect().center())
        self.idle()

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClicks(field, str(text))
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def menu(self, text, reply=None):
        menus = self.window.findChildren(QMenu)
        action = next(a for m in menus for a in m.actions() if a.text().replace("&", "") == text)
        assert action.isEnabled()
        action.trigger()
        self.idle()
        if reply is not None:
            self.answer(reply)

    def watch(self, example):
        before = self.selection.agent
        self.menu(example)
        self.until(lambda: self.selection.agent is not before)
        self.until_playing()

    def pane(self, kind):
        self.window.panes.set_open(kind)
        pane = self.window.panes.pane(kind)
        self.until(lambda: pane.is_shown)
        return pane

    def more(self, title):
        (button,) = [
            d.more
            for d in self.window.panes.docks.values()
            if d.more.isVisible() and d.pane.is_shown
        ]
        next(action for action in button.menu().actions() if action.text() == title).trigger()
        self.idle()

    def shown(self):
        return {dock.pane.title for dock in self.window.panes.docks.values() if dock.pane.is_shown}

    def drag(self, widget, start, end):
        self.qtbot.mousePress(widget, LEFT, pos=start.toPoint())
        self.qtbot.mouseMove(widget, end.toPoint())
        self.qtbot.mouseRelease(widget, LEFT, pos=end.toPoint())
        self.idle()

    def row_of(self, key):
        """Return a setting's row, after unfolding it and scrolling it into view."""
        settings = self.window.panes.pane(SettingsPane)
        box = next(box for box in settings.sections if box.name == key.partition(".")[0])
        box.is_open = True
        box.build()
        settings.show_all(True)
        settings.scroll_area.ensureWidgetVisible(box.rows[key])
        return box.rows[key]

    def setting(self, key):
        self.pane(SettingsPane)
        return self.row_of(key)

    def set(self, key, value):
        self.type(self.setting(key).editors[-1], value)

    def seed_row(self):
        settings = self.pane(SettingsPane)
        settings.show_all(True)
        return settings.seed

    def choose(self, experiment):
        self.window.commands.choose_preset(experiment)
        self.idle()

    def start(self, experiment):
        self.choose(experiment)
        self.click(self.toolbar.start)

    def run(self, experiment, generations):
        self.start(experiment.changed({"run.generations": generations} | FULL_SPEED))
        self.until_ended()

    def until_ended(self):
        self.until(lambda: self.model.status is Status.ENDED)

    def until_playing(self, caption=""):
        self.until(
            lambda: (
                self.selection.caption.startswith(caption)
                and self.playback.agent is self.selection.agent
                and self.playback.trace
                and self.playback.frame
            )
        )

    def seek(self, step):
        self.playback.play(False)
        self.playback.seek(step)
        self.idle(80)
        self.until(lambda: self.playback.step == min(step, self.playback.steps))

    def dialog(self, wait=True):
        def shown():
            return next((d for d in self.window.findChildren(QDialog)[::-1] if d.isVisible()), None)

        if wait:
            self.until(shown)
        return shown()

    def answer(self, reply="OK"):
        """Press a message's button, or type a path or text. Return what a message said."""
        dialog, said = self.dialog(), ""
        if isinstance(dialog, QMessageBox):
            said = dialog.text()
            next(b for b in dialog.buttons() if b.text().replace("&", "") == reply).click()
        elif isinstance(dialog, QInputDialog):
            dialog.setTextValue(reply)
            dialog.accept()
        else:
            assert isinstance(dialog, QFileDialog)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
            dialog.accept()
        self.idle()
        self.until(lambda: self.models.background.is_idle)
        return said

    def count(self, widget, colour):
        """Return how many of a widget's pixels are near a colour of the theme."""
        wanted = self.models.theme.colour(colour).getRgb()[:3]
        return int((np.abs(pixels(widget).astype(int) - wanted).sum(axis=2) < 45).sum())

    def click_plot(self, pane, x, y=None):
        y = np.mean(pane.plot.left.viewRange()[1]) if y is None else y
        at = pane.plot.mapFromScene(pane.plot.left.mapViewToScene(QPointF(x, y)))
        self.qtbot.mouseMove(pane.plot.viewport(), at)
        self.click(pane.plot.viewport(), at)

    def click_row(self, table, row):
        table.scrollTo(table.model().index(row, 0))
        self.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def cells(table):
    model = table.model()
    columns = range(model.columnCount())
    return [
        [model.index(row, column).data() for column in columns] for row in range(model.rowCount())
    ]
