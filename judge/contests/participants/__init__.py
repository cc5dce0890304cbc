"""Entrants, teams and rosters."""
