"""Self-play needs matches, ratings and a hall of fame. `stages/self_play.py` puts them to work."""
