"""This package holds what all others may use: errors, files, random streams and compilation."""
