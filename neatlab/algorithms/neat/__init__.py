"""NEAT, after Stanley and Miikkulainen (2002) and Zadro (2019)."""
