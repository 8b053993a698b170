"""Guesses which classes a kernel will meet, by a look at the objects that its code can reach."""

from __future__ import annotations

from contextlib import suppress

from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py.java.world import World
from graal_py.meta.kinds import OBJECT
from graal_py.nodes.objects import LoadFieldNode
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.inplace.classes import JvmClasses
from graal_py_hotspot_hsail.jvm.inplace.constants import VARIABLE, LiveConstants


class LikelyClasses(World):
    """Holds the classes that graal_py.inplace.Survey finds along the fields that the code reads.

    The code tests for each, so a wrong guess costs only time.
    """

    is_open = True

    def __init__(self, ask: Ask, constants: LiveConstants, classes: JvmClasses) -> None:
        super().__init__(constants)
        self._ask = ask
        self._constants = constants
        self._classes = classes

    def explore(self, graphs: list[Graph]) -> None:
        fields = {load.field: None for graph in graphs for load in graph.nodes(LoadFieldNode)}
        paths = [
            [name, self._constants.field_offset(field), field.is_static]
            for field in fields
            if field.kind is OBJECT and field.holder.name != VARIABLE
            if (name := self._classes.types.find_name(field.holder))
        ]
        for name in self._ask("survey", paths):
            with suppress(CompileError):  # The JVM then makes the calls on that class's objects.
                self.add(self._classes.types.type_of(name))
