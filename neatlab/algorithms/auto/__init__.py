"""The self-tuning search: an evolution strategy, and a learner beside it where steps are dear."""
