"""Entries that look like copies. A flag is a reason to look, not a proof: simple bots are alike by nature."""
