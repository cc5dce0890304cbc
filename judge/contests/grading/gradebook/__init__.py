"""The gradebook that Canvas or Moodle exported."""
