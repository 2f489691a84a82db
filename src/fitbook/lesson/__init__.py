"""An author's Markdown, checked, and written out for students and for the key."""
