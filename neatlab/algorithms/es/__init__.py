"""The evolution strategy and random search, on one fixed network."""
