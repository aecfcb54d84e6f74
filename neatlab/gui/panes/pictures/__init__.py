"""The pane in which pictures are bred."""
