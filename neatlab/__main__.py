"""Where `neatlab` and `python -m neatlab` begin."""

import gc
import sys

COLLECT_EVERY = 50_000  # new objects. At Python's 700, the collector takes a fifth of each import.


def main() -> None:
    gc.set_threshold(COLLECT_EVERY)
    try:
        from neatlab.cli.main import main as command  # slow enough for a Ctrl+C to land in it

        command()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # or Python would search every module for cycles as it exits


if __name__ == "__main__":
    main()
