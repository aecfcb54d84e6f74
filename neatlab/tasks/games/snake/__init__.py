"""The game of Snake, in which the snake sees along seven rays, as in Kulju (2018)."""
