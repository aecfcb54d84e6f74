import gc
import threading

import pytest
from building import IS_WINDOWS, IS_WINE, own_workers
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont

from neatlab.gui.launch import prepare


@pytest.fixture(scope="package")
def application(qapp):
    if IS_WINDOWS:  # the offscreen platform would take the first font in the alphabet
        qapp.setFont(QFont("DejaVu Sans" if IS_WINE else "Segoe UI", 9))
    prepare(qapp)
    yield qapp
    qapp.property("collector").timer.stop()
    gc.enable()


@pytest.fixture
def lab(application, qtbot):
    """The real window. A test fails if it leaves a dialog, thread, process or widget behind."""
    threads = set(threading.enumerate())
    driver = Driver(qtbot)
    yield driver
    dialog = driver.dialog(wait=False)
    left_open = dialog and (dialog.text() if hasattr(dialog, "text") else dialog.windowTitle())
    driver.quit()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not left_open
    assert own_workers() == []

    def no_thread_is_left():
        # Python keeps a dummy for each QThread that it has met.
        assert [t for t in set(threading.enumerate()) - threads if "Dummy" not in t.name] == []

    qtbot.waitUntil(no_thread_is_left)
    assert [widget for widget in application.topLevelWidgets() if widget.isVisible()] == []
    gc.collect()
