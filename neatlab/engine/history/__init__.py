"""What a run leaves behind: a record of each generation, and a summary of the whole."""
