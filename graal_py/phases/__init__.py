"""Transformations of the graph: one file a phase, and one list for the pipeline. Internal."""
