"""This package scores networks: in training, in validation, in tests and after ablation."""
