"""Marks: what a bot earns against the references, less any penalty for lateness."""
