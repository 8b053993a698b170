"""This package has HSAIL 1.0 as objects and as text."""
