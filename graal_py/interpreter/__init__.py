"""Runs class initialisers and constructors on the host, by interpreting graphs. Internal."""
