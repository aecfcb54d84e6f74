"""The panes. Each one shows part of the models, and holds no state of the run."""
