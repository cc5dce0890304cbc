"""Browser sessions, CSRF tokens and password checks."""
