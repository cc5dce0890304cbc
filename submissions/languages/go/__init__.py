"""Go: its harness, and the repairs that a pasted solution needs."""
