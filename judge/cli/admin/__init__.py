"""Commands for organisers and operators."""
