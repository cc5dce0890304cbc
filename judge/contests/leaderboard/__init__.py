"""Which submission counts, and the leaderboard that follows."""
