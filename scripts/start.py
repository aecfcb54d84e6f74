"""Install what is needed and open the window. Any arguments go to `neatlab`."""

import os
import subprocess
import sys
from pathlib import Path

from environment import install_qt_libraries, prepare

words = sys.argv[1:]
if not words or words[0] in ("window", "--import") or Path(words[0]).is_file():
    install_qt_libraries(with_x11=bool(os.environ.get("DISPLAY")))
# With -P, a file in the working folder is never imported in place of a module.
with subprocess.Popen([prepare(), "-P", "-m", "neatlab", *words]) as neatlab:
    while neatlab.returncode is None:
        try:
            neatlab.wait()
        except KeyboardInterrupt:  # neatlab gets it too, and ends in good order
            continue
sys.exit(neatlab.returncode)
