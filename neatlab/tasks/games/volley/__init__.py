"""Volley is a game for two, by the rules of David Ha's Slime Volleyball."""
