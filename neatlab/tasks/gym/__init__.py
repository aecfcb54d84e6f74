"""This package turns Gymnasium environments into tasks."""
