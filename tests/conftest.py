import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ.pop("DISPLAY", None)

import gymnasium
import pytest
from building import IS_WINDOWS, IS_WINE

import neatlab.neat  # noqa: F401 - or its kernels would make each later window warm up again
from neatlab.runs import warmup

if IS_WINDOWS:  # there, Qt's offscreen platform has no fonts unless it is given their folder
    fonts = "Z:/usr/share/fonts/truetype/dejavu" if IS_WINE else f"{os.environ['WINDIR']}/Fonts"
    os.environ["QT_QPA_FONTDIR"] = fonts


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="the long kill, fuzz and monkey tests")
    parser.addoption("--monkey-seed", type=int, default=0)


def pytest_sessionstart(session):
    if not warmup.is_warm():
        warmup.warm_up()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own data folder and working folder, and forgets the ids that it
    registers. In the clone's folder, a new Python would not import the installed package."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEATLAB_HOME", str(tmp_path / "home"))
    before = set(gymnasium.registry)
    yield tmp_path / "home"
    for id in set(gymnasium.registry) - before:
        del gymnasium.registry[id]


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")
