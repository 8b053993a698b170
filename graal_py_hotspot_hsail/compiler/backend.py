"""HotSpot's back end extends the HSAIL back end with a heap and with ways to fail."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.graph.graph import Graph
from graal_py.java.context import Context
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.types import EntryPoint
from graal_py.phases.pipeline import Observer
from graal_py.program import Unit
from graal_py_hotspot_hsail.compiler.generator import HSAILHotSpotLIRGenerator
from graal_py_hotspot_hsail.compiler.phases.failures import STUB_CLASS
from graal_py_hotspot_hsail.compiler.pipeline import PHASES_BY_NAME, PIPELINE
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hsail.asm.module import Module
from graal_py_hsail.backend import HSAILBackend
from graal_py_hsail.lir.target import HSAILTargetDescription


class HSAILHotSpotBackend(HSAILBackend):
    """Serves one compilation with the whole pipeline. `config` may add a base to the heap's."""

    heap: HotSpotHeap

    def __init__(
        self,
        context: Context,
        heap: HotSpotHeap,
        config: HotSpotVMConfig,
        sites: SiteTable,
        target: HSAILTargetDescription,
        disabled: Iterable[str] = (),
        observer: Observer | None = None,
        facts: LaunchFacts | None = None,
    ) -> None:
        skipped = [PHASES_BY_NAME[name] for name in disabled]
        super().__init__(context, target, PIPELINE, skipped, observer, facts)
        self.heap = heap
        self.config = config
        self.sites = sites
        self.signatures: dict[Unit, Signature] = {}  # Of the kernels.
        self.failing: set[Unit] = set()  # The units that may throw or trap.

    def compile(self, name: str, entry_points: Iterable[EntryPoint]) -> Module:
        module = super().compile(name, entry_points)
        # Otherwise the general code has pinned all that this one refers to.
        if not self.facts and self.config is self.heap.config:
            self.heap.pin()
        return module

    def name_of(self, unit: Unit) -> str:
        return unit.method.name if unit.method.holder.name == STUB_CLASS else super().name_of(unit)

    def generator(self, graph: Graph) -> HSAILHotSpotLIRGenerator:
        generator = HSAILHotSpotLIRGenerator(graph, self.function_name, self.config)
        generator.flattens_ids = any(each.uses_range for each in self.signatures.values())
        return generator
