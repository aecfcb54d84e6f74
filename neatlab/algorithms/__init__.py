"""The algorithms share one ask/tell interface, and know nothing of tasks."""
