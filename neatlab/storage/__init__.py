"""This package reads and writes neatlab's files, and migrates older ones."""
