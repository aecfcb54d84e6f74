"""This package holds the built-in games, one to a folder, and the kit that they are made with."""
