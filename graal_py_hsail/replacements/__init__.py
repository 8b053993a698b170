"""This package has the substitutions for Math, and the library that they lead to."""

from pathlib import Path
from typing import Literal

LIBRARY = Path(__file__).parent
MathMode = Literal["portable", "strict", "fast"]
