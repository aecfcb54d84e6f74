"""Set up .venv with uv, from nothing but Python. The other scripts here call `prepare`."""

import os
import runpy
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV, TOOLS = ROOT / ".venv", ROOT / ".tools"
PYTHONS = ">=3.11,<3.14"


def program(folder: Path, name: str) -> str:
    return str(folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name)


def prepare(extra: str = "") -> str:
    """Install whatever is missing, and return the environment's Python."""
    python, stamp = program(VENV, "python"), VENV / f"installed{extra}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    wanted += bytes(ROOT)  # an editable install points at the place where the clone was
    if not Path(python).exists():  # also when the Python that it was made from is gone
        create = "venv", "--no-project", "--relocatable", "--clear", "--python", PYTHONS
        _run_uv(*create, str(VENV))
    if not stamp.exists() or stamp.read_bytes() != wanted:
        install("--editable", f".[{extra}]" if extra else ".")
        stamp.write_bytes(wanted)
    return python


def install(*requirements: str) -> None:
    """Add packages to .venv, and keep those of neatlab at their tested versions."""
    command = "pip", "install", "--compile-bytecode", "--python", program(VENV, "python")
    _run_uv(*command, "--constraint", "constraints.txt", *requirements)


def find_uv() -> str:
    found = shutil.which("uv")
    if found and subprocess.run([found, "--version"], capture_output=True).returncode == 0:
        return found
    if not Path(program(TOOLS, "uv")).exists():
        _run(sys.executable, "-m", "venv", str(TOOLS))
        _run(program(TOOLS, "python"), "-m", "pip", "install", "--quiet", "uv")
    return program(TOOLS, "uv")


def install_qt_libraries(with_x11: bool) -> None:
    """Install Qt's system libraries as root. For other users, the window prints the command."""
    missing = missing_qt_libraries(with_x11)
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        _run("apt-get", "update", "-qq")
        _run("apt-get", "install", "-y", "-qq", *missing)


def missing_qt_libraries(with_x11: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    return runpy.run_path(str(ROOT / "neatlab/gui/desktop.py"))["missing_packages"](with_x11)


def _run_uv(*arguments: str) -> None:
    uv = find_uv()
    cache = ROOT / os.fsdecode(subprocess.check_output([uv, "cache", "dir"], cwd=ROOT)).strip()
    with suppress(OSError):
        cache.mkdir(parents=True, exist_ok=True)
    options = () if os.access(cache, os.W_OK) else ("--no-cache",)  # or uv would refuse to run
    _run(uv, *options, *arguments)


def _run(*command: str) -> None:
    if subprocess.run(command, cwd=ROOT).returncode != 0:
        sys.exit(f"Set-up failed at: {' '.join(command)}")
