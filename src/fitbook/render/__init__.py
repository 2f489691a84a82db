"""Blocks to pages. Quarto runs no code: it gets finished Markdown and figures."""
