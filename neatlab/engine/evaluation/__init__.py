"""Scoring networks: training, validation, testing, input scaling and ablation."""
