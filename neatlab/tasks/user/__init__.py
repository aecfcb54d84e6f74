"""This package reads and runs users' own code, and makes tasks of their functions and games."""
