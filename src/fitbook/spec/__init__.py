"""TOML to `Spec`. Nothing here imports a numerical library, so a mistake is reported at once."""
