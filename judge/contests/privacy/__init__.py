"""Exporting and deleting a user's data."""
