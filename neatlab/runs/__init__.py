"""The generation loop, presets, run and champion files, and studies."""
