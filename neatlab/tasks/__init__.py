"""What networks are asked to do. Tasks know nothing of evolution."""
