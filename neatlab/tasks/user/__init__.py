"""Users' own code: reading it, binding it to a run, and fitness functions as tasks."""
