"""The icon, the style sheet and the example champions."""
