"""This package has method substitutions, and the runtime routines that suit any target."""

from pathlib import Path

LIBRARY = Path(__file__).parent
