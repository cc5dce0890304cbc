"""Commands that run on this machine and need no site."""
