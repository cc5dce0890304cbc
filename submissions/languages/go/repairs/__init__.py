"""The repairs to Go that dialect.py applies."""
