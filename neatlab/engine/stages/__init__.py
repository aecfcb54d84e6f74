"""These are the stages of a generation, which `engine.generation` calls in turn."""
