"""Build the wheel, install it outside the checkout, and check that it works there.

Usage: python scripts/check_wheel.py [PYTHON_VERSION] [--git]
With --git, the last commit is installed from its URL in place of a wheel.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environment import PYTHONS, ROOT, find_uv, program

USE = """
import neatlab
from PySide6.QtWidgets import QApplication
from neatlab.gui.launch import prepare
from neatlab.gui.widgets.manual import DOCS
from neatlab.gui.window import Window
from neatlab.exchange.opening import example_champions

assert "site-packages" in neatlab.__file__, neatlab.__file__
run = neatlab.evolve("xor", seed=1)
assert run.finish().solved
run.champion.save("policy.py")
assert len([neatlab.load(path).test_score.mean for path in example_champions()]) >= 8
prepare(QApplication())
window = Window()
window.show()
assert window.gallery.cards["race"].entry.picture_path(True).exists()
assert window.toolbar.start.isVisible() and not window.windowIcon().isNull()
window.menus.lesson.trigger()
assert "A lesson of 90 minutes" in window.menus.manual.text.toPlainText()
assert (DOCS / "pictures" / "evolve.png").exists()
assert (DOCS / "../examples/neat_python/xor.cfg").exists()
window.close()
print("The installed neatlab opens its window, finds its files and learns.")
"""


def main(arguments: list[str]) -> None:
    version = next((word for word in arguments if word != "--git"), PYTHONS)
    with tempfile.TemporaryDirectory() as name:
        folder, uv = Path(name), find_uv()
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "NEATLAB_HOME": name}

        def run(*command: object) -> None:
            subprocess.run([*map(str, command)], cwd=folder, env=environment, check=True)

        if "--git" in arguments:
            package = f"git+{ROOT.as_uri()}"
        else:
            shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build"))
            run(uv, "build", "--quiet", "--wheel", "--out-dir", folder, folder / "source")
            package = str(next(folder.glob("*.whl")))
        python, constraints = program(folder / "venv", "python"), ROOT / "constraints.txt"
        run(uv, "venv", "--quiet", "--python", version, folder / "venv")
        run(uv, "pip", "install", "--quiet", "--python", python, "-c", constraints, package)
        run(program(folder / "venv", "neatlab"), "--version")
        run(python, "-c", USE)


main(sys.argv[1:])
