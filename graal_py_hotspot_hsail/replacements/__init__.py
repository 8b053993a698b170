"""The Java runtime that goes with HotSpot's heap, and the patches at the JDK's native edge."""

from pathlib import Path

LIBRARY = Path(__file__).parent
