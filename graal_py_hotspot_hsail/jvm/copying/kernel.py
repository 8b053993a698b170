"""Compiles a kernel against a live JVM, and works out what each launch of it must bring."""

from __future__ import annotations

from typing import NamedTuple

from graal_py.errors import CompileError
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py_hotspot_hsail.jvm.channel import Ask
from graal_py_hotspot_hsail.jvm.copying.atlas import AtlasWriter
from graal_py_hotspot_hsail.jvm.copying.regions import RegionTable
from graal_py_hotspot_hsail.jvm.copying.sharing import Sharing
from graal_py_hotspot_hsail.jvm.copying.vm import LiveVirtualMachine, Purpose
from graal_py_hotspot_hsail.jvm.recipes import home_name, kernel_method
from graal_py_hotspot_hsail.jvm.service import CompilerService
from graal_py_hotspot_hsail.launch.dispatcher import Dispatcher, Version
from graal_py_hotspot_hsail.launch.exceptions import Failure
from graal_py_hotspot_hsail.launch.report import LaunchReport


class Walk(NamedTuple):
    """A walk is what the JVM found when it followed the fields that the kernel uses."""

    unknown_classes: list[str]
    shared_arrays: list[int]  # The arguments that are arrays to which an object refers too.
    lengths: list[int]  # Of each argument that is a primitive array, and otherwise -1.
    first_occurrences: list[int]  # For each argument, the first one that is the same object.
    awaits_initializers: bool


class LiveKernel:
    """Holds a kernel's code and its heap, which has nothing of the JVM's between launches."""

    def __init__(self, service: CompilerService, ask: Ask, purpose: Purpose) -> None:
        recipe = ask("recipe")
        self.vm = LiveVirtualMachine(service, ask, home_name(recipe), purpose)
        self.atlas, self.regions = AtlasWriter(self.vm), RegionTable(self.vm)
        self.sharing = Sharing()
        self.method = kernel_method(self.vm.types, self.vm.main_class, recipe)
        self.dispatcher = Dispatcher(self.vm, self.method)
        self._refusal: CompileError | None = None

    def prepare(self, report: LaunchReport) -> tuple[Version, Walk]:
        """Return code for the launch, unless the walk says that initialisers must run first."""
        version = self.dispatcher.latest or self._compile(report)
        while not (walk := self._walk()).awaits_initializers:
            if self.atlas.list_enum_constants():
                continue
            is_apart = version.signature.flat_arrays.keys().isdisjoint(walk.shared_arrays)
            if is_apart and self.dispatcher.is_current(version):
                break
            version = self._compile(report)
        return version, walk

    def needs_other_code(self, failure: Failure | None) -> bool:
        """Tell whether a launch stopped at a class's first use or a cold path, so needs redoing."""
        message = self.vm.sites[failure.site].message if failure else ""
        if self._warm({message}) or self.vm.initializer.answer_trap(message):
            self.dispatcher.latest = None
        return self.dispatcher.latest is None

    def _compile(self, report: LaunchReport) -> Version:
        if self._refusal:  # The world only grows, so what was refused once would be again.
            raise self._refusal
        self.dispatcher.latest, self.vm.explorer = None, self._explore
        try:
            self._walk()
            version = self.dispatcher.version(report)
            if self.vm.purpose is Purpose.CHOSEN:
                self._check_independence(version)
        except CompileError as error:
            self._refusal, self.dispatcher.latest = error, None
            raise
        finally:
            self.vm.explorer = None
        self.atlas.pair_constants()
        # A work-item that trapped while it held a spin lock would leave the others spinning.
        if self.sharing.may_spin:
            had_cold_paths = self._warm({site.message for site in self.vm.sites})
            if self.vm.initializer.stop_waiting() or had_cold_paths:
                return self._compile(report)
        return version

    def _warm(self, messages: set[str]) -> bool:
        """Have the cold paths behind some traps compiled from now on. Tell if there are any."""
        reached = self.vm.cold_paths & messages
        self.vm.cold_paths -= reached
        return bool(reached)

    def _explore(self, graphs: list[Graph]) -> None:
        nodes = [node for graph in graphs for node in graph.nodes(Node)]
        self.sharing.study(nodes)
        self.regions.study(nodes)
        self.atlas.study(nodes)
        self.atlas.pair_constants()
        self._walk()

    def _check_independence(self, version: Version) -> None:
        """Refuse a kernel that on a copy would be serial, or could wait for ever."""
        if where := version.signature.locked_at:
            raise CompileError(f"{where} takes a lock, so a device would run one item at a time")
        if where := self.sharing.waits_at:
            raise CompileError(f"{where} reads a shared variable, which a copy would not follow")

    def _walk(self) -> Walk:
        while (walk := Walk(*self.vm.ask("walk"))).unknown_classes:
            for name in walk.unknown_classes:
                self.atlas.admit(name)
        for index in walk.shared_arrays:
            self.vm.shared_arrays.add(self.vm.meta.type_of(self.method.parameters[index]))
        return walk
