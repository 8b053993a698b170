"""HSAILHotSpotBackend: the HSAIL back end, with a heap and with ways to fail."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from types import UnionType

from graal_py.graph.cfg import ControlFlowGraph
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.graph.stamps import descriptor_stamp
from graal_py.java.context import Context
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import INT
from graal_py.meta.types import JavaMethod, SourcePosition
from graal_py.nodes import control, objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionPendingNode, InvokeNode
from graal_py.nodes.logic import IntegerLessThanNode
from graal_py.nodes.objects import Allocating
from graal_py.nodes.values import ConstantNode, ParameterNode, constant
from graal_py.phases.pipeline import Observer, TargetPhases
from graal_py.phases.specialization import LaunchFacts
from graal_py.program import Unit
from graal_py.rounding import align
from graal_py_hotspot_hsail.compiler.generator import HSAILHotSpotLIRGenerator
from graal_py_hotspot_hsail.compiler.heap_effects import allocates_only_to_throw, writes_heap
from graal_py_hotspot_hsail.compiler.nodes import CallDepthNode, WorkItemRecordNode
from graal_py_hotspot_hsail.compiler.phases.array_arguments import flatten_array_arguments
from graal_py_hotspot_hsail.compiler.phases.conventions import (
    Convention,
    pass_heap_base,
    touches_heap,
)
from graal_py_hotspot_hsail.compiler.phases.failures import FailureLowering
from graal_py_hotspot_hsail.compiler.phases.linking import link_runtime
from graal_py_hotspot_hsail.compiler.phases.lowering import lower_objects
from graal_py_hotspot_hsail.compiler.phases.type_checks import lower_type_checks
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import SiteTable
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig, WorkItemRecord
from graal_py_hotspot_hsail.memory.heap import HotSpotHeap
from graal_py_hsail.backend import HSAILBackend
from graal_py_hsail.lir.target import HSAILTargetDescription

MAX_RECURSION_DEPTH = 2048
_STUBS = "graalpy/vm/Stubs"
_LATE_CALLS = 3  # Stubs and type checks are not in the call graph yet when its depth is measured.

_NeedsOwnRecord = Allocating | control.UnwindNode | WorkItemRecordNode | CallDepthNode
_Failing = _NeedsOwnRecord | control.GuardNode | control.RaiseNode | control.TrapNode


class HSAILHotSpotBackend(HSAILBackend):
    """`config` may differ from the heap's by having a base."""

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
        self.heap = heap
        self.config = config
        self.sites = sites
        self.signatures: dict[Unit, Signature] = {}  # Of the kernels.
        self._failing: set[Unit] = set()
        super().__init__(context, target, disabled, observer, facts)

    def target_phases(self) -> TargetPhases:
        phases, context = super().target_phases(), self.context
        assert context.compilation is not None
        type_checks = partial(lower_type_checks, context.meta, context.compilation.world)
        return replace(
            phases,
            link=(*phases.link, self._flatten_arguments, partial(link_runtime, context)),
            lower=(type_checks, partial(lower_objects, self.heap)),
            finish=(self._lower_failures,),
        )

    def _flatten_arguments(self, graph: Graph) -> None:
        if graph.is_kernel:
            unit = self.program.unit_of(graph)
            *declared, item = unit.method.parameters
            descriptors = declared if item == "I" else [*declared, f"[{item}"]
            types = [descriptor_stamp(self.context.meta, d).type for d in descriptors]
            signature = self.signatures[unit] = Signature()
            used = graph.nodes(ParameterNode)
            signature.integers = [node.index for node in used if node.kind.is_integer]
            flatten_array_arguments(graph, self.program.world, types, signature, self.facts)
            for index, type in enumerate(types):
                if type and index not in signature.flat_arrays:
                    self.heap.hub(type)

    def lower(self) -> None:
        program = self.program
        recursive = program.recursive_units()
        for unit in recursive:
            _check_stack(unit)
        contents = {unit: {type(n) for n in unit.graph.nodes(Node)} for unit in program.units()}

        def has(unit: Unit, kinds: type[Node] | UnionType) -> bool:
            return any(issubclass(kind, kinds) for kind in contents[unit])

        self._failing = program.callers_of(lambda unit: has(unit, _Failing))
        for kernel, signature in self.signatures.items():
            cfg = ControlFlowGraph(kernel)
            signature.call_depth = _call_depth(cfg) + MAX_RECURSION_DEPTH * bool(cfg.loops)
            if has(kernel, _NeedsOwnRecord) or self._failing.intersection(kernel.successors):
                size = WorkItemRecord.CALL_SITES + INT.size * signature.call_depth
                signature.record_size = align(size, 8)
            signature.allocates = any(has(unit, Allocating) for unit in cfg.blocks)
            if signature.allocates:
                signature.allocates_only_to_throw = allocates_only_to_throw(program, kernel)
            signature.writes_heap = writes_heap(cfg.blocks)
            locks = (lock for u in cfg.blocks for lock in u.graph.nodes(objects.MonitorEnterNode))
            if (lock := next(locks, None)) and lock.position:
                signature.locked_at = str(next(iter(lock.position.frames()), lock.position.method))
        super().lower()
        with_heap = program.callers_of(lambda unit: touches_heap(unit.graph))
        callees = {unit.method for unit in with_heap if not unit.is_kernel}
        for unit in with_heap:
            pass_heap_base(unit.graph, callees)
        for kernel, signature in self.signatures.items():
            signature.parameters = list(kernel.graph.parameters)
            signature.grid_size = kernel.graph.grid_size
        # Otherwise the general code has pinned all that this one refers to.
        if not self.facts and self.config is self.heap.config:
            self.heap.pin()

    def _lower_failures(self, graph: Graph) -> None:
        unit = self.program.unit_of(graph)
        if unit in self._failing:
            convention = Convention(
                graph, self.signatures.get(unit, Signature()), self._uses_record
            )
            lowering = FailureLowering(graph, convention, self.sites, self._stub)
            lowering.run(self._may_fail)

    def _may_fail(self, method: JavaMethod) -> bool:
        return self.program.function(method) in self._failing

    def _uses_record(self, node: Node) -> bool:
        if isinstance(node, InvokeNode):
            return self._may_fail(node.method)
        return isinstance(node, WorkItemRecordNode | ExceptionPendingNode)

    def _stub(self, name: str) -> JavaMethod:
        return self.context.meta.routine(f"{_STUBS}.{name}")

    def name_of(self, unit: Unit) -> str:
        return unit.method.name if unit.method.holder.name == _STUBS else super().name_of(unit)

    def generator(self, graph: Graph) -> HSAILHotSpotLIRGenerator:
        return HSAILHotSpotLIRGenerator(graph, self.function_name, self.config)


def _check_stack(unit: Unit) -> None:
    graph = unit.graph
    first = next(n for n in graph.entry.nodes() if not isinstance(n, ConstantNode | ParameterNode))
    b = Builder(graph, graph.entry, first, SourcePosition(unit.method, 0))
    has_room = IntegerLessThanNode(CallDepthNode(), constant(INT, MAX_RECURSION_DEPTH))
    b.add(control.GuardNode(has_room, Reason.STACK_OVERFLOW, []))


def _call_depth(calls: ControlFlowGraph[Unit]) -> int:
    """The longest chain of calls that passes no stack check."""
    checked = {loop.header for loop in calls.loops}
    depths: dict[Unit, int] = {}
    for unit in reversed(calls.loop_order):
        below = [0 if callee in checked else depths[callee] for callee in unit.successors]
        depths[unit] = 1 + max(below, default=0)
    return max(depths.values()) + _LATE_CALLS
