"""Installs what is needed and runs the tests, with no display. Any arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, install_qt_libraries, missing_qt_libraries, prepare

install_qt_libraries(with_x11=False)
if missing := missing_qt_libraries(with_x11=False):
    command = f"sudo apt-get install {' '.join(missing)}"
    sys.exit(f"The window's tests need system libraries. On Debian or Ubuntu:\n  {command}")
sys.exit(subprocess.call([prepare("dev"), "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
