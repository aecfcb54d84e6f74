"""The Study pane: a form that plans a study, and its curves, statistics and trials."""
