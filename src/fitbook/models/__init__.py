"""scikit-learn estimators. `pipelines` puts them together for a model of a spec."""
