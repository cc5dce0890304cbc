"""Reviews of played cases, and whether a word list can be solved."""
