"""What each command but `build` does. `cli` holds their arguments."""
