"""The `graal-py` command: one module a command, and what they share. Internal."""
