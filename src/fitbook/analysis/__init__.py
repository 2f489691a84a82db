"""A `Study` to tables. Nothing here draws or words anything but notes."""
