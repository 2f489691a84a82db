"""Predictions to tables. Nothing here knows how a model works, or that there was one."""
