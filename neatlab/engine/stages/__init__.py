"""The stages of a generation. `engine.generation` shows the order in which they are called."""
