"""A contest's life, submitting, standings, and who may see what.

`access` turns a viewer and a slug or an id into the thing itself, or refuses. The other modules take what it returned.
"""
