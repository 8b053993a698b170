"""This package transforms graphs. It has a file for each phase, and the runner of a pipeline."""
