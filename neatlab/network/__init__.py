"""The immutable network that plays, and its compiled forward pass."""
