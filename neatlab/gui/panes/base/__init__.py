"""What panes share. Each class extends the one before: pane, figure, plot, generations, curves."""
