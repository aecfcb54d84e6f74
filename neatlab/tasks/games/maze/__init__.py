"""A robot in a maze, after Lehman and Stanley (2011). The mazes are our own."""
