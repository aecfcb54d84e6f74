"""Compiles users' rules so that they do what they do in Python, or stop and name the line."""
