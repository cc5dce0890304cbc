"""Finals, rejudges and rounds, which the sweeper advances."""
