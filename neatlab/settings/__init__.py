"""The machinery to declare and validate settings."""
