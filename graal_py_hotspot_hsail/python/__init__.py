"""This package makes NumPy arrays and other Python values a kernel's arguments and objects."""
