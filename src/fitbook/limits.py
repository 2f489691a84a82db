"""Sizes past which fitbook refuses at once. docs/data.md states them."""

FILE_BYTES = 2 * 1024**3
COLUMNS = 5_000
CLASSES = 50
LEVELS = 1_000
FITS = 100_000
LEAVE_ONE_OUT_ROWS = 10_000_000  # Folds times training rows.
ENCODED_CELLS = 1_000_000_000
COEFFICIENTS = 5_000
SUBGROUPS = 30
SVM_ROWS = 100_000
VARIANTS = 500
DRAWS = 100  # For each variant, until one bears out the lesson's claims.

# With `private = true`, the least number of rows that a mark or a table's cell may stand for.
LEAST_PRIVATE_ROWS = 5
