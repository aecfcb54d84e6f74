"""Starts Qt and opens the window."""

import gc
import signal
import sys
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase, QFontInfo
from PySide6.QtWidgets import QApplication

from neatlab.gui.widgets import dialogs
from neatlab.gui.window import Window
from neatlab.tasks.user.code import UserCode

FONT_PIXELS = 13
COLLECT_EVERY = 700  # new objects, but at most once a second


def prepare(application: QApplication) -> None:
    """Set the application's style and font, and run the garbage collector on its thread.

    Python's automatic collector could destroy a Qt object from the evolution's thread.
    """
    application.setApplicationName("neatlab")
    application.setStyle("Fusion")
    font = application.font()
    if sys.platform == "linux" and "Inter" in QFontDatabase.families():
        font.setFamily("Inter")
    font.setPixelSize(max(FONT_PIXELS, QFontInfo(font).pixelSize()))
    application.setFont(font)
    application.setProperty("text_size", font.pixelSize())  # which Larger text multiplies
    gc.disable()
    gc.set_threshold(COLLECT_EVERY)
    application.setProperty("collector", GarbageCollector())


def launch(path: Path | None, imports: list[str], parcel: bytes | None = None) -> None:
    """Open the window. If a script opens it, `parcel` is the pickled code of the script's task."""
    application = QApplication(sys.argv[:1])
    prepare(application)
    window = Window()
    room = window.screen().availableSize()
    if window.width() >= room.width() or window.height() >= room.height():
        window.resize(room)
        window.showMaximized()
    window.show()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        if application.activeModalWidget() is None:
            dialogs.tell(window, f"neatlab failed.\n\n{''.join(traceback.format_exception(error))}")

    def settle() -> None:
        gc.freeze()  # what start-up made stays, and would only make each collection slow
        # Importing networkx is slow, so it is done before a drawing of a network needs it.
        window.models.background.submit(partial(import_module, "networkx"), lambda _: None)

    def begin() -> None:
        window.toolbar.start.setFocus()
        window.models.playback.renderer.start()
        window.panes.build_when_idle()
        commands = window.commands
        if parcel:
            window.models.lab.code.add(UserCode.from_parcel(parcel))
        commands.asks_for_code = parcel is None
        if imports:
            commands.tasks.load(imports, partial(commands.open, path) if path else None)
        elif path:
            commands.open(path)
        else:
            commands.offer_recovery()

    sys.excepthook = report
    window.panes.built.connect(settle)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, window.close))
    QTimer.singleShot(0, begin)
    application.exec()
