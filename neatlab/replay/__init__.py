"""Episodes to watch, and the process that draws them."""
