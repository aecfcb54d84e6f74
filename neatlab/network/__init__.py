"""This package holds the immutable network that plays, and its compiled forward pass."""
