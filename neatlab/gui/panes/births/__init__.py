"""The Births pane, and the parts of its picture."""
