"""Exports to other programs' formats."""
