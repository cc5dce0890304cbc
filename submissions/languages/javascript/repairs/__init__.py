"""The repairs that `dialect.py` makes to a JavaScript source, outside the sandbox."""
