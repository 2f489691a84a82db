"""What is no view of its own, but a part of one or of several."""
