import gc
import threading

import pytest
from building import IS_WINDOWS, IS_WINE, own_workers
from driver import Driver
from PySide6.QtCore import QEvent
from PySide6.QtGui import QFont

from neatlab.core import files
from neatlab.gui.launch import prepare


@pytest.fixture(scope="package")
def application(qapp):
    if IS_WINDOWS:  # the offscreen platform would take the first font in the alphabet
        qapp.setFont(QFont("DejaVu Sans" if IS_WINE else "Segoe UI", 9))
    prepare(qapp)
    yield qapp
    qapp.property("collector").timer.stop()
    gc.enable()


@pytest.fixture(scope="module")
def shared_window(application, tmp_path_factory):
    """One real window for a file's tests, which must leave no thread, process or widget behind."""
    threads = set(threading.enumerate())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEATLAB_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr("neatlab.gui.models.lab.JUST_SOLVED_SECONDS", 0)
        driver = Driver()
        yield driver
        driver.quit()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert own_workers() == []
    for thread in set(threading.enumerate()) - threads:
        # Python keeps a dummy for each QThread that it has met, and Windows times tests by thread.
        if not thread.name.startswith(("Dummy", "pytest_timeout")):
            thread.join(5)
            assert not thread.is_alive(), thread.name
    assert [widget for widget in application.topLevelWidgets() if widget.isVisible()] == []
    gc.collect()


@pytest.fixture
def lab(shared_window, home, qtbot):
    """The window on its gallery, with no run. A test fails if it leaves a dialog open."""
    shared_window.qtbot = qtbot
    shared_window.models.yours.reload()  # each test has a data folder of its own
    yield shared_window
    dialog = shared_window.dialog(wait=False)
    left_open = dialog and (dialog.text() if hasattr(dialog, "text") else dialog.windowTitle())
    shared_window.reset()
    assert not left_open


@pytest.fixture
def fresh_launch(lab):
    """A newly launched window, for a test of the launch or of what outlives a run."""
    lab.relaunch()
    yield
    lab.quit()
    (files.home() / "window.ini").unlink()
    lab.launch()
