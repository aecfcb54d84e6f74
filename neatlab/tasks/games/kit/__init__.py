"""The game kit derives training, replay, pictures and human play from one definition of a game."""
