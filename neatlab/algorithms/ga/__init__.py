"""The fixed-topology genetic algorithm, after Kulju (2018)."""
