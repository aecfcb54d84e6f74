"""Installs what is needed and opens the window. Any arguments go to `neatlab`."""

import os
import subprocess
import sys

from environment import prepare

python = prepare(with_x11=bool(os.environ.get("DISPLAY")))
with subprocess.Popen([python, "-m", "neatlab", *sys.argv[1:]]) as neatlab:
    while neatlab.returncode is None:
        try:
            neatlab.wait()
        except KeyboardInterrupt:  # neatlab gets it too, and ends in good order
            continue
sys.exit(neatlab.returncode)
