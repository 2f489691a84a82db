"""A module for each kind of model. Its `steps` gives any encoder, and the classifier."""
