"""MAP-Elites over NEAT's genomes."""
