"""Tasks are the problems that networks are scored on. They know nothing of evolution."""
