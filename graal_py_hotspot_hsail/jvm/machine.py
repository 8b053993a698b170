"""Starts the process's one JVM through JPype, and reaches the bridge's classes in it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from typing import Any

import jpype

from graal_py.classfile.jdk import JDK, find_jdk
from graal_py.errors import Error
from graal_py_hotspot_hsail.jvm.libraries import api_classes, bridge_classes
from graal_py_hsail.devices.grid import Grid

Java = Any  # A JPype proxy of a Java object or class.


def start_jvm(jdk: JDK, options: Sequence[str], classpath: Sequence[str] = ()) -> None:
    """Start the JVM with the bridge on its boot class path, where every loader can see it."""
    library = next(jdk.home.glob("lib/server/libjvm.*"), None)
    if library is None:
        raise Error(f"{jdk.home} has no lib/server/libjvm to load")
    bridge = f"-Xbootclasspath/a:{bridge_classes(jdk)}{os.pathsep}{api_classes(jdk)}"
    native = "--enable-native-access=ALL-UNNAMED"  # For JPype, which would draw a warning.
    try:
        jpype.startJVM(
            bridge, native, *options, jvmpath=library, classpath=list(classpath), interrupt=True
        )
    except (OSError, RuntimeError) as error:
        raise Error(f"cannot start the JVM: {error}") from error


@cache
def live_jdk() -> JDK:
    """Return the JDK of the running JVM."""
    return find_jdk(str(jpype.JClass("java.lang.System").getProperty("java.home")))


@cache
def java_class(name: str) -> Java:
    """Return a class below the package graal_py, even in a JVM that the user has started."""
    try:
        jpype.JClass("graal_py.bridge.Refusal")
    except TypeError:
        jpype.addClassPath(bridge_classes(live_jdk()))
    return jpype.JClass(f"graal_py.{name}")


def java_chars(text: str) -> Java:
    """Return a char[], since JPype's own conversion of strings fails on a lone surrogate."""
    return jpype.JArray(jpype.JChar)(
        memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]
    )


def java_extents(grid: Grid) -> Java:
    """Return a Java list of the range's sizes and, if the grid names a group, of the group's."""
    lists = jpype.JClass("java.util.ArrayList")
    extents = filter(None, (grid.size, grid.group))
    return lists([lists([*map(jpype.JClass("java.lang.Integer"), sizes)]) for sizes in extents])


def python_text(string: Java) -> str:
    """Convert a string for a message. A lone surrogate becomes a question mark."""
    return bytes(jpype.JString(string).getBytes("UTF-8")).decode()
