"""Backups: one format for both databases, which every later release can read."""
