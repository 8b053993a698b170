"""This package finds and reads class files. It is internal."""
