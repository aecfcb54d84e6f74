"""Real processes import a copy of the package that has two small kernels of its own."""

import hashlib
import os
import shutil
import subprocess
import sys
import time

import pytest
from building import IS_WINE

from neatlab.core.source_digest import PACKAGE, source_digest

FILES = {
    "__init__.py": "",
    "base.py": "BASE = 1\n",
    "derived.py": "from neatlab import (\n    base,\n)\nVALUE = base.BASE * 10\n",
    "inner.py": "from neatlab.core.compiled import kernel\nfrom .derived import VALUE\n"
    "@kernel\ndef inner():\n    return VALUE\n",
    "outer.py": "from neatlab.core.compiled import kernel\nfrom neatlab.inner import inner\n"
    "@kernel\ndef outer():\n    return inner() + 1\n",
    "unrelated.py": "",
}
PROGRAM = """
from neatlab.outer import outer
print(outer(), "cached" if outer.stats.cache_hits else "compiled", flush=True)
"""
LONG_AGO = (time.time() - 40 * 24 * 3600,) * 2


@pytest.fixture
def cache(move_cache, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return move_cache()


def install(folder):
    package = folder / "neatlab"
    (package / "core").mkdir(parents=True)
    for name in ("compiled.py", "kernel_folders.py", "source_digest.py"):
        shutil.copy(PACKAGE / "core" / name, package / "core")
    for name, text in FILES.items():
        (package / name).write_text(text)
    return package


def launch(package, program=PROGRAM):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", program], cwd=package.parent, text=True, **pipes)


def call(package):
    return launch(package).communicate()[0].strip()


def versions(cache):
    return set(cache.glob("kernels/outer-*/*/"))


def test_the_cache_follows_edits_to_the_source(tmp_path, cache):
    package = install(tmp_path)
    with launch(package, PROGRAM + "input()") as running:
        assert running.stdout.readline() == "11 compiled\n"
        old = versions(cache)
        (package / "base.py").write_text("BASE = 2\n")
        assert call(package) == "21 compiled"
        assert old < versions(cache)
        running.communicate("\n")
    (package / "unrelated.py").write_text("EDITED = True\n")
    (package / "outer.py").touch()
    assert call(package) == "21 cached"
    assert len(versions(cache)) == 1


@pytest.mark.skipif(IS_WINE, reason="Wine renews the access time of a file that is only listed")
def test_other_installations_keep_their_caches_until_they_are_gone_or_idle(tmp_path, cache):
    ours, moved, idle = (install(tmp_path / name) for name in ("ours", "moved", "idle"))
    call(idle)
    (idle_folder,) = versions(cache)
    call(moved)
    (moved_folder,) = versions(cache) - {idle_folder}
    for name, package in (("own", ours), ("other", moved), ("read", moved), ("unread", moved)):
        path_hash = hashlib.sha1(bytes(package / "network")).hexdigest()
        (cache / f"kernels-{name}" / f"network_{path_hash}").mkdir(parents=True)
        (cache / f"kernels-{name}" / f"network_{path_hash}" / "forward.nbi").touch()
    unread = cache / "kernels-unread"
    for path in (idle_folder, cache / "kernels-read", unread, *unread.glob("*/*")):
        os.utime(path, LONG_AGO)
    call(ours)
    assert (moved_folder.exists(), idle_folder.exists()) == (True, False)
    assert {path.name for path in cache.glob("kernels-*")} == {"kernels-other", "kernels-read"}
    moved.parent.rename(tmp_path / "elsewhere")
    assert call(tmp_path / "elsewhere" / "neatlab") == "11 compiled"
    assert not moved_folder.exists()
    assert len(versions(cache)) == 2


def test_kernels_run_with_a_cache_that_is_cut_short_or_cannot_be_made(tmp_path, cache):
    package = install(tmp_path)
    call(package)
    for path in cache.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert call(package) == "11 compiled"
    shutil.rmtree(cache)
    cache.touch()  # unlike a folder's permissions, this stops root too
    assert call(package) == "11 compiled"
    assert not list(package.rglob("*.nbi"))


@pytest.mark.parametrize(
    ("edited", "reached"),
    [
        ("tasks/task.py", {"tasks/xor.py"}),
        ("algorithms/population.py", {"algorithms/genes/breeding.py"}),
        ("gui/window.py", set()),
    ],
)
def test_the_engine_s_constants_reach_their_kernels_only(tmp_path, monkeypatch, edited, reached):
    digests = []
    for addition in ("", "EDITED = True\n"):
        package = tmp_path / str(len(addition)) / "neatlab"
        shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
        with (package / edited).open("a") as file:
            file.write(addition)
        monkeypatch.setattr("neatlab.core.source_digest.PACKAGE", package)
        kernels = "tasks/xor.py", "algorithms/genes/breeding.py", "network/forward.py"
        digests.append({name: source_digest(package / name) for name in kernels})
    assert {name for name, _ in digests[0].items() - digests[1].items()} == reached
