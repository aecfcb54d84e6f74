"""Installs what is needed and runs the tests, with no display. Any arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, prepare

sys.exit(subprocess.call([prepare("dev"), "-m", "pytest", *sys.argv[1:]], cwd=ROOT))
