"""What a document holds, in order: from the author's Markdown, or else from the spec."""
