"""Method substitutions, and the runtime routines that need no particular target. Internal."""
