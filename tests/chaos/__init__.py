"""Contest day: faults, a rush and a busy host. docs/operators/reliability.md has the commands."""
