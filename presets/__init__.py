"""The built-in presets: one commented TOML file per experiment."""
