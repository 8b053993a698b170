"""This package has the Java runtime for HotSpot's heap, and patches at the JDK's native edge."""

from pathlib import Path

LIBRARY = Path(__file__).parent
