"""Blocks to files. Quarto runs no code: it gets finished Markdown and figures."""
