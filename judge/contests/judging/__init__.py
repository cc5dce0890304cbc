"""Finals and rejudges, which the sweeper advances."""
