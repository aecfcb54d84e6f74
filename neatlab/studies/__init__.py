"""A study runs several configurations (arms) on many seeds (trials), and compares them."""
