"""States the version of graal-py, which setup.py reads too."""

__version__ = "0.1.0"
