"""The process's one JVM, through JPype: starting it, and reaching the bridge's classes in it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import jpype

from graal_py.classfile.jdk import JDK, find_jdk
from graal_py.classfile.library import library_classes
from graal_py.errors import Error
from graal_py_hotspot_hsail.jvm import LIBRARY

Java = Any  # A JPype proxy of a Java object or class.

# What `src/javac-options` lets the bridge use.
_INTERNALS = (
    "sun.launcher",
    *(f"jdk.internal.{p}" for p in ("access", "misc", "module", "reflect")),
)


def start_jvm(jdk: JDK, options: Sequence[str], classpath: Sequence[str] = ()) -> None:
    """The bridge goes on the boot class path, where the classes of every loader can see it."""
    library = next(jdk.home.glob("lib/server/libjvm.*"), None)
    if library is None:
        raise Error(f"{jdk.home} has no lib/server/libjvm to load")
    bridge = f"-Xbootclasspath/a:{library_classes(LIBRARY, jdk)}"
    native = "--enable-native-access=ALL-UNNAMED"  # For JPype, which would draw a warning.
    try:
        jpype.startJVM(
            bridge, native, *options, jvmpath=library, classpath=list(classpath), interrupt=True
        )
    except (OSError, RuntimeError) as error:
        raise Error(f"cannot start the JVM: {error}") from error


@cache
def live_jdk() -> JDK:
    """That of the running JVM."""
    return find_jdk(str(jpype.JClass("java.lang.System").getProperty("java.home")))


@cache
def bridge_class(name: str) -> Java:
    admit_bridge()
    return jpype.JClass(f"graal_py.bridge.{name}")


@cache
def admit_bridge() -> None:
    """This serves a JVM that the user has started too, whose options we could not choose."""
    try:
        anchor = jpype.JClass("graal_py.bridge.Refusal")
    except TypeError:
        jpype.addClassPath(library_classes(LIBRARY, live_jdk()))
        anchor = jpype.JClass("graal_py.bridge.Refusal")
    base, modules = jpype.JObject.class_.getModule(), jpype.JClass("jdk.internal.module.Modules")
    for package in _INTERNALS:
        modules.addExports(base, package, anchor.class_.getModule())


def java_chars(text: str) -> Java:
    """A char[]. JPype's own conversion of strings fails on a lone surrogate, in each direction."""
    return jpype.JArray(jpype.JChar)(
        memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]
    )


def python_text(string: Java) -> str:
    """For a message. A lone surrogate becomes a question mark."""
    return bytes(jpype.JString(string).getBytes("UTF-8")).decode()
