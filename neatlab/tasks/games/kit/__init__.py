"""The kit: from one definition of a game it derives training, replay, pictures and play."""
