"""What panes share. Each class here extends the one before: pane, plot, generations, curves."""
