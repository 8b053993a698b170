"""Kinds, resolved types, methods and fields, and Java's arithmetic. Internal."""
