"""Helpers that prepare data for templates."""
