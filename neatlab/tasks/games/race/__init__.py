"""A car with rays and limited grip, on a track of your own."""
