"""Checks and bookkeeping that apply to every request."""
