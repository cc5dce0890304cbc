"""Contest day: faults, a rush and a busy host. docs/reliability.md has the commands."""
