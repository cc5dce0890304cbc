"""The repairs that `dialect.py` makes to a C++ source, outside the sandbox."""
