"""Playing episodes: workers, training, choosing the champion, and replay."""
