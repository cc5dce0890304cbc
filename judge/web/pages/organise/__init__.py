"""The organiser's pages: creating a contest, and the desk from which it is run."""
