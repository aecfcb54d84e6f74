"""NEAT's genes and their operators: innovation numbers, crossover and mutation."""
