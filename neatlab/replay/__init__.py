"""This package plays episodes for watching, in a process that draws them."""
