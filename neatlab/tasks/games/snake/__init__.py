"""In this game a snake hunts for fruit. It sees along seven rays, as in Kulju (2018)."""
