"""Class files and where they are found. Internal."""
