"""Predictions to numbers: metrics, intervals and paired tests."""
