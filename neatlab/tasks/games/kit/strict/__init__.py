"""This package compiles users' rules so that they act as in Python, or raise and name the line."""
