"""One module for each view, with `show(study, view)`, which yields blocks."""
