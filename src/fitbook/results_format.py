"""The version of results.json. Raising it needs a tested migration in `commands.diff`."""

FORMAT = 1
