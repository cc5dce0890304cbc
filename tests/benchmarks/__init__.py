"""Measures speed and memory. docs/performance.md has the command and its results."""
