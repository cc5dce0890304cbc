"""A contest's leaderboard, and two of its rows head to head."""
