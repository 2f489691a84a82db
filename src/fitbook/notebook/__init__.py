"""A study as plain pandas, scikit-learn and Altair."""
