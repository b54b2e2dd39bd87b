"""The `malnun` command: one module a task."""
