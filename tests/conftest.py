import gc
import os
import random

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("DISPLAY", None)

import gymnasium
import platformdirs
import pytest
from building import IS_WINDOWS, IS_WINE

from neatlab.__main__ import COLLECT_EVERY
from neatlab.runs import warmup

gc.set_threshold(COLLECT_EVERY)  # as in the command; it makes importing and compiling quicker

if IS_WINDOWS:  # there, Qt's offscreen platform has no fonts unless it is given their folder
    fonts = "Z:/usr/share/fonts/truetype/dejavu" if IS_WINE else f"{os.environ['WINDIR']}/Fonts"
    os.environ["QT_QPA_FONTDIR"] = fonts


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="long fuzzing, and all of each sweep")
    parser.addoption("--monkey-seed", type=int, default=0)


def pytest_sessionstart(session):
    if not warmup.is_warm():
        warmup.warm_up()


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--thorough"):
        items[:] = [item for item in items if not item.get_closest_marker("thorough")]


def pytest_collection_finish():
    gc.freeze()  # or each collection would search all that the tests' files have imported


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Give each test its own data and working folders, and unregister its Gymnasium ids after.

    In the clone's folder, a new Python would not import the installed package.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEATLAB_HOME", str(tmp_path / "home"))
    before = set(gymnasium.registry)
    yield tmp_path / "home"
    for id in set(gymnasium.registry) - before:
        del gymnasium.registry[id]


@pytest.fixture(autouse=True)
def repeatable_seeds(monkeypatch):
    """Make the seeds that a test leaves to chance the same in every go."""
    monkeypatch.setattr("secrets.randbelow", random.Random(0).randrange)


@pytest.fixture
def move_cache(tmp_path, monkeypatch):
    """Return a function that gives new processes an empty cache, and returns its folder."""

    def move():
        for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            monkeypatch.setenv(name, str(tmp_path / "cache"))
        return platformdirs.user_cache_path("neatlab", False)

    return move


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")
