"""The repairs that `dialect.py` makes to a Python source, outside the sandbox."""
