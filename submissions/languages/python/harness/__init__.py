"""What runs in the sandbox beside a Python bot."""
