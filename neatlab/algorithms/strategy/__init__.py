"""The search that adapts itself. The evolution strategy and adaptive NEAT both breed with it."""
