"""Tables to Altair charts, in one theme."""
