"""Finds the compiled Java of the bridge and of KernelTester. A checkout builds it on demand."""

from __future__ import annotations

from pathlib import Path

from graal_py.classfile.jdk import JDK
from graal_py.classfile.library import library_classes
from graal_py_hotspot_hsail.api import LIBRARY as _API

_BRIDGE = Path(__file__).parent
_REWRITING = _BRIDGE / "rewriting"
_TESTING = _BRIDGE.parent / "testing"


def bridge_classes(jdk: JDK) -> Path:
    return library_classes(_BRIDGE, jdk, [_API, _REWRITING])


def api_classes(jdk: JDK) -> Path:
    return library_classes(_API, jdk)


def tester_classes(jdk: JDK) -> list[Path]:
    """Return the folder that holds KernelTester, and then those of the API, bridge and agent."""
    testing = library_classes(_TESTING, jdk, [_API, _BRIDGE, _REWRITING])
    return [testing, api_classes(jdk), bridge_classes(jdk), library_classes(_REWRITING, jdk)]
