"""The engine: what determines a run, and the stages that take it through one generation."""
