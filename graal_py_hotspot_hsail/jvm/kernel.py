"""Compiles a kernel against a live JVM, and works out what each launch of it must bring."""

from __future__ import annotations

from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py_hotspot_hsail.jvm.atlas import Atlas
from graal_py_hotspot_hsail.jvm.machine import Java, bridge_class
from graal_py_hotspot_hsail.jvm.recipes import home_class, kernel_method
from graal_py_hotspot_hsail.jvm.vm import LiveVirtualMachine
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher, Version
from graal_py_hotspot_hsail.launch.exceptions import Failure
from graal_py_hotspot_hsail.launch.report import LaunchReport
from graal_py_hotspot_hsail.options import Options


class LiveKernel:
    """Its heap holds nothing of the JVM's between launches."""

    def __init__(self, classes: Java, recipe: Java, options: Options, shares_statics: bool) -> None:
        self._classes = classes
        self.vm = LiveVirtualMachine(classes, home_class(recipe), options, shares_statics)
        self.atlas = Atlas(self.vm)
        self.method = kernel_method(self.vm, recipe)
        self.names = self.method.parameter_names
        self.dispatcher = Dispatcher(self.vm, self.method)
        self._refusal: CompileError | None = None

    def prepare(self, launch: Java, report: LaunchReport) -> tuple[Version, Java] | None:
        """The code, and a graal_py.bridge.Import. None if classes must be initialised first."""
        version = self.dispatcher.latest or self._compile(launch, report)
        while not self._classes.awaitInitializers():
            self.atlas.list_enum_constants()
            objects = self._walk(launch)
            flat = version.signature.flat_arrays
            if self.dispatcher.is_current(version) and not any(
                index in flat for index in objects.sharedArrays()
            ):
                return version, objects
            version = self._compile(launch, report)
        return None

    def awaits_class(self, failure: Failure | None) -> bool:
        """Whether a launch stopped at a class's first use, and so must be dropped and redone."""
        if failure and self.vm.initializer.answer_trap(self.vm.sites[failure.site].message):
            self.dispatcher.latest = None
        return self.dispatcher.latest is None

    def _compile(self, launch: Java, report: LaunchReport) -> Version:
        def explore(graphs: list[Graph]) -> None:
            self.atlas.study(graphs)
            self.atlas.pair_constants()
            self._walk(launch)

        if self._refusal:  # The world only grows, so what was refused once would be again.
            raise self._refusal
        self.dispatcher.latest, self.vm.explorer = None, explore
        try:
            self._walk(launch)
            version = self.dispatcher.version(report)
        except CompileError as error:
            self._refusal = error
            raise
        finally:
            self.vm.explorer = None
        self.atlas.pair_constants()
        # A work-item that trapped while it held a spin lock would leave the others spinning.
        if self.atlas.may_spin and self.vm.initializer.stop_waiting():
            return self._compile(launch, report)
        return version

    def _walk(self, launch: Java) -> Java:
        while unknown := list(
            (objects := bridge_class("Import")(self.atlas.java, launch)).unknownClasses()
        ):
            for java_class in unknown:
                self.atlas.admit(java_class)
        for index in objects.sharedArrays():
            self.vm.shared_arrays.add(self.vm.meta.type_of(self.method.parameters[index]))
        return objects
