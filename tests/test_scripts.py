"""This test runs the set-up scripts on a stand-in project, which installs in a moment."""

import os
import shutil
import subprocess
import sys

import pytest
from building import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's paths")

# The project builds itself, so that nothing is downloaded.
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "neatlab-1-py3-none-any.whl", "neatlab-1.dist-info"
    needs = f"Requires-Dist: extra @ file://{os.environ['EXTRA_WHEEL']} ; extra == 'cluster'"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("neatlab.pth", os.getcwd())
        head = "Metadata-Version: 2.1\\nName: neatlab\\nVersion: 1\\nProvides-Extra: cluster"
        wheel.writestr(f"{info}/METADATA", f"{head}\\n{needs}\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
FILES = {
    "pyproject.toml": PROJECT,
    "backend.py": BACKEND,
    "constraints.txt": "",
    "neatlab/__main__.py": "import importlib.util, random, sys\n"
    "print(__file__, *sys.argv[1:], bool(importlib.util.find_spec('extra')))",
    "neatlab/gui/desktop.py": "raise SystemExit('Qt was looked for')",
    "../extra/extra.py": "",
    "../extra/extra-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: extra\nVersion: 1\n",
    "../extra/extra-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    "../extra/extra-1.dist-info/RECORD": "",
    "../work/random.py": "raise SystemExit('random.py was imported')",
}


def test_start_runs_the_clones_own_install_wherever_it_lies(tmp_path):
    tools = f"{ROOT / '.tools' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    if not shutil.which("uv", path=tools):
        pytest.skip("the scripts would download uv")
    clone, moved = tmp_path / "clone", tmp_path / "moved clone"
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    for name, text in FILES.items():
        (clone / name).resolve().parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text(text)
    wheel = tmp_path / "extra-1-py3-none-any.whl"
    shutil.move(shutil.make_archive(str(tmp_path / "extra"), "zip", tmp_path / "extra"), wheel)
    environment = os.environ | {
        "PATH": tools,
        "EXTRA_WHEEL": str(wheel),
        "UV_OFFLINE": "1",
        "UV_CACHE_DIR": str(tmp_path / "uv"),
    }

    def script(root, name, *words):
        command = [sys.executable, root / "scripts" / name, *words]
        return subprocess.check_output(command, cwd=tmp_path / "work", env=environment, text=True)

    assert script(clone, "start.py", "run", "xor") == f"{clone}/neatlab/__main__.py run xor False\n"
    script(clone, "install.py", "cluster")
    clone.rename(moved)
    environment["UV_CACHE_DIR"] = str(wheel / "below a file")  # so it cannot be written
    assert script(moved, "start.py", "run", "xor") == f"{moved}/neatlab/__main__.py run xor True\n"
