"""This package has kinds, resolved types, methods and fields, and Java's arithmetic."""
