"""Where `neatlab` and `python -m neatlab` begin."""

import sys


def main() -> None:
    try:
        from neatlab.cli.main import main as command  # slow enough for a Ctrl+C to land in it
    except KeyboardInterrupt:
        sys.exit(130)
    command()


if __name__ == "__main__":
    main()
