"""A `Dataset` to a `Study`. Whatever is learned here is learned from training rows only."""
