"""Runs a compiled kernel on a device, wherever its arguments come from."""
