"""Sets up .venv with uv, from nothing but Python. The other scripts here call `prepare`."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV, TOOLS = ROOT / ".venv", ROOT / ".tools"
PYTHONS = ">=3.11,<3.14"


def program(folder: Path, name: str) -> str:
    return str(folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name)


def prepare(extra: str = "", with_x11: bool = False) -> str:
    """Install whatever is missing, and return the environment's Python."""
    if sys.platform == "linux":
        _install_system_libraries(with_x11)
    python, stamp = program(VENV, "python"), VENV / f"installed{extra}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        uv, project = find_uv(), f".[{extra}]" if extra else "."
        if not Path(python).exists():
            _run(uv, "venv", "--no-project", "--python", PYTHONS, str(VENV))
        install = "pip", "install", "--compile-bytecode", "--python", python
        _run(uv, *install, "--constraint", "constraints.txt", "--editable", project)
        stamp.write_bytes(wanted)
    return python


def find_uv() -> str:
    found = shutil.which("uv")
    if found and subprocess.run([found, "--version"], capture_output=True).returncode == 0:
        return found
    if not Path(program(TOOLS, "uv")).exists():
        _run(sys.executable, "-m", "venv", str(TOOLS))
        _run(program(TOOLS, "python"), "-m", "pip", "install", "--quiet", "uv")
    return program(TOOLS, "uv")


def _install_system_libraries(with_x11: bool) -> None:
    missing = runpy.run_path(str(ROOT / "neatlab/gui/desktop.py"))["missing_packages"](with_x11)
    if not missing:
        return
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        command = "sudo apt-get install " + " ".join(missing)
        sys.exit(f"Qt needs system libraries. On Debian or Ubuntu, run this first:\n  {command}")
    _run("apt-get", "update", "-qq")
    _run("apt-get", "install", "-y", "-qq", *missing)


def _run(*command: str) -> None:
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        sys.exit(f"Set-up failed at: {' '.join(command)}")
