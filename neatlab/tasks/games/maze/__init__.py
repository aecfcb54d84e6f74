"""In this game a robot crosses a maze, after Lehman and Stanley (2011). The mazes are our own."""
