"""What every other package may use: errors, files, random streams and compiled kernels."""
