"""This package holds the subcommands of the `neatlab` program."""
