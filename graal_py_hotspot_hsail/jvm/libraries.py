"""Finds the compiled Java of the bridge and of KernelTester. A checkout builds it on demand."""

from __future__ import annotations

from pathlib import Path

from graal_py.classfile.jdk import JDK
from graal_py.classfile.library import library_classes

_BRIDGE = Path(__file__).parent
_REWRITING = _BRIDGE / "rewriting"
_TESTING = _BRIDGE.parent / "testing"


def bridge_classes(jdk: JDK) -> Path:
    return library_classes(_BRIDGE, jdk, [_REWRITING])


def tester_classes(jdk: JDK) -> list[Path]:
    """Return the folder that holds KernelTester, and then those of the bridge and the agent."""
    testing = library_classes(_TESTING, jdk, [_BRIDGE, _REWRITING])
    return [testing, bridge_classes(jdk), library_classes(_REWRITING, jdk)]
