"""The interpreter reports a Java exception to its caller by raising Thrown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graal_py.errors import StackFrame

if TYPE_CHECKING:
    from graal_py.graph.node import Node


class Thrown(Exception):
    """Carries a Java exception through Python's frames.

    `sites` are the calls in progress when it was made, and last that place.
    """

    def __init__(self, exception: int, sites: list[Node]) -> None:
        self.exception = exception
        self.sites = sites


def frames_of(sites: Sequence[Node]) -> list[StackFrame]:
    """Return the Java stack for a list of sites whose innermost is last."""
    return [frame for site in reversed(sites) if site.position for frame in site.position.frames()]
