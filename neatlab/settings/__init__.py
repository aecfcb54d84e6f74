"""This package declares and validates settings."""
