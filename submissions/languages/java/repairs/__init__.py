"""The repairs that `dialect.py` makes to a Java source, outside the sandbox."""
