"""Training, evaluation and review."""
