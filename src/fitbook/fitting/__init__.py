"""The only place that fits. Whatever is learned here is learned from training rows only."""
