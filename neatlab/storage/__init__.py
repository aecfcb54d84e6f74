"""What is on disk: the formats, their migration, and the readers and writers."""
