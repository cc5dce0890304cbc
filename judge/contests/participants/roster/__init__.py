"""Importing a class roster: parse the file, match its rows to people, plan, and apply."""
