"""Users, their API tokens and their sessions. Nothing here commits."""
