"""A contest's configuration: creating it, describing it and changing it."""
