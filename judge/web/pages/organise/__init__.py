"""The organiser's pages: creating a contest, and running it."""
