"""Older files are brought to today's formats here. Nothing else knows that a file was old."""
