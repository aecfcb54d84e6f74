"""Snake with seven rays, after Kulju (2018)."""
