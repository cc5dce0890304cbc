"""Measures speed and memory. docs/operators/performance.md has the command and its results."""
