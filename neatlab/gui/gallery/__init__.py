"""The first screen, on which the user picks a task and a method."""
