"""Install what is needed and run the tests, with no display. Any arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, install_qt_libraries, missing_qt_libraries, prepare

install_qt_libraries(with_x11=False)
if missing := missing_qt_libraries(with_x11=False):
    remedy = f"sudo apt-get install {' '.join(missing)}"
    sys.exit(f"The window's tests need system libraries. On Debian or Ubuntu:\n  {remedy}")
side_by_side = "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"
in_order = "--no-loadscope-reorder"  # or files of few, slow tests would come last, on one core
python = prepare("dev")
# The tests start hundreds of processes, and Python may have been told to cache no bytecode.
subprocess.check_call([python, "-m", "compileall", "-q", "neatlab"], cwd=ROOT)
command = [python, "-m", "pytest", *side_by_side, in_order, *sys.argv[1:]]
with subprocess.Popen([python, "tests/compile_games.py"], cwd=ROOT):
    sys.exit(subprocess.call(command, cwd=ROOT))
