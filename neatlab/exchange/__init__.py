"""This package exports to other programs' formats, and imports neat-python's files."""
