"""The evolution strategy and random search both work on one fixed network."""
