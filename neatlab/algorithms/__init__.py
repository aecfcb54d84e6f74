"""The algorithms, behind one ask/tell interface. They know nothing of tasks."""
