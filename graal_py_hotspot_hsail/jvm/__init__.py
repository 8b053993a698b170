"""The bridge to a live JVM. Its Java half is the package `graal_py.bridge`, under `src`."""

from pathlib import Path

LIBRARY = Path(__file__).parent
