"""The product timed beside its baselines, in one run: make bench, or make bench ARGS=models."""
