"""A file to a `Dataset`: read, type and account for every row and column."""
