"""This package is the `graal-py` command, with a module for each subcommand. It is internal."""
