"""The base classes of panes. Each adds to the last: pane, figure, plot, generations, curves."""
