"""Finished files, put safely in their folders."""
