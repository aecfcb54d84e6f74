"""One file per pane. A pane takes a model and shows it."""
