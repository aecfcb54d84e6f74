"""In these tasks a network is a pattern: it is asked about coordinates (Stanley, 2007)."""
