"""This package plays episodes: on threads, in worker processes, or on a Dask cluster."""
