"""Takes the luck of the Master's replies out of a case's cost. docs/entrants/ranking.md has the method.

Scores are stored and verified, so all arithmetic here is in whole numbers, and no change may alter a digit of them.
"""
