"""The engine defines a run, and the stages that take it through one generation."""
