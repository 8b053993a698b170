"""Launches: arguments, the heap between them, and the exceptions that come back."""
