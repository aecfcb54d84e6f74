"""The game pane, and its views."""
