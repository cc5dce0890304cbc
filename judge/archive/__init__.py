"""A finished contest as one file, and the checks that anyone can make on it. docs/entrants/verify.md has the format."""
