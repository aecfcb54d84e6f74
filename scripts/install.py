"""Add packages to .venv, which has no pip of its own.

Usage: python3 scripts/install.py NAME...
A name is an extra of neatlab (cluster, onnx, pettingzoo, dev, benchmarks), or any package that a
task needs.
"""

import sys

from environment import install, prepare

EXTRAS = ("cluster", "onnx", "pettingzoo", "dev", "benchmarks")

names = sys.argv[1:]
if not names or names[0] in ("-h", "--help"):
    sys.exit(__doc__)
prepare()
for extra in set(names) & set(EXTRAS):
    prepare(extra)
if packages := [name for name in names if name not in EXTRAS]:
    install(*packages)
