"""The generation, the one run loop, rewinding and ancestry."""
