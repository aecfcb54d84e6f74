"""The evolution strategy and random search, which both work on one fixed network."""
