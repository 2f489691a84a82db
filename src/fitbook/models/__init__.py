"""scikit-learn estimators. `kinds.make_pipeline` puts them together for a model of a spec."""
