"""The repairs to Rust that dialect.py applies."""
