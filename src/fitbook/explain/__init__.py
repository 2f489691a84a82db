"""Fitted models to tables: maps, importance, coefficients, deviance and trees."""
