"""Lowers the ways of failing: checks, throws, traps, and calls to methods that may do any of them.

Nothing unwinds. A stub notes the failure in a WorkItemRecord and the function returns; each
caller looks at the record, and returns too unless it has a handler. The exits of one kind share
one call of their stub, so a check costs a compare, a branch and a few moves out of line.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.access import MetaAccess
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import INT, LONG, OBJECT, VOID
from graal_py.meta.types import JavaMethod
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionPendingNode, InvokeNode
from graal_py.nodes.control import (
    GotoNode,
    GuardNode,
    IfNode,
    RaiseNode,
    ReturnNode,
    TrapNode,
    UnwindNode,
)
from graal_py.nodes.convert import ReinterpretNode, ZeroExtendNode
from graal_py.nodes.integer import AndNode, IntegerAddNode, IntegerSubNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, equals
from graal_py.nodes.memory import AddressNode, HeapBaseNode, ReadNode, WriteNode
from graal_py.nodes.objects import Allocating
from graal_py.nodes.values import constant
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.compiler.nodes import (
    CallDepthNode,
    CurrentSiteNode,
    ForeignCallNode,
    ReadHeaderNode,
    WorkItemRecordNode,
)
from graal_py_hotspot_hsail.compiler.phases.conventions import Convention
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import CAUSE_MASK, FIRST_FATAL_CODE, Event, SiteTable
from graal_py_hotspot_hsail.memory.config import HotSpotVMConfig, WorkItemRecord

STUB_CLASS = "graalpy/vm/Stubs"
STUBS: dict[Reason | Event, str] = {
    Reason.NULL_POINTER: "createNullPointerException",
    Reason.OUT_OF_BOUNDS: "createOutOfBoundsException",
    Reason.DIVISION_BY_ZERO: "createDivisionByZeroException",
    Reason.NEGATIVE_ARRAY_SIZE: "createNegativeArraySizeException",
    Reason.ARRAY_STORE: "createArrayStoreException",
    Reason.CLASS_CAST: "createClassCastException",
    Reason.ARRAY_TOO_LARGE: "createOutOfMemoryError",
    Reason.OUT_OF_MEMORY: "createOutOfMemoryError",
    Reason.STACK_OVERFLOW: "createStackOverflowError",
    Event.UNWIND: "unwindException",
    Event.TRAP: "trap",
}


NeedsOwnRecord = Allocating | UnwindNode | WorkItemRecordNode | CallDepthNode
_Failing = NeedsOwnRecord | GuardNode | RaiseNode | TrapNode


def find_failing_units(program: Program, failing: set[Unit]) -> None:
    """Add to `failing` the units that may fail, and all that may come to call one."""
    failing |= program.callers_of(lambda unit: unit.graph.has(_Failing))


def lower_failures(
    program: Program,
    failing: set[Unit],
    signatures: dict[Unit, Signature],
    sites: SiteTable,
    config: HotSpotVMConfig,
    graph: Graph,
) -> None:
    """Give a graph that may fail its record, and turn each failure into the call of a stub."""

    def may_fail(method: JavaMethod) -> bool:
        return program.function(method) in failing

    def uses_record(node: Node) -> bool:
        if isinstance(node, InvokeNode):
            return may_fail(node.method)
        return isinstance(node, WorkItemRecordNode | ExceptionPendingNode)

    if (unit := program.unit_of(graph)) in failing:
        convention = Convention(graph, signatures.get(unit, Signature()), uses_record)
        _FailureLowering(graph, convention, sites, program.context.meta).run(may_fail, config)


class _FailureLowering:
    """Lowers the failures of one graph, and keeps the blocks that they share."""

    def __init__(
        self, graph: Graph, convention: Convention, sites: SiteTable, meta: MetaAccess
    ) -> None:
        self._graph = graph
        self._convention = convention
        self._sites = sites
        self._meta = meta
        self._stub_calls: dict[str, tuple[Block, list[PhiNode]]] = {}

    def run(self, may_fail: Callable[[JavaMethod], bool], config: HotSpotVMConfig) -> None:
        graph = self._graph
        for node in reversed(list(graph.nodes(Node))):  # Backwards, since calls split their blocks.
            b = Builder.at(graph, node)
            match node:
                case RaiseNode(reason, arguments):
                    hub_offset = config.hub_offset
                    ints = [
                        ReadHeaderNode(a, hub_offset) if a.kind is OBJECT else a for a in arguments
                    ]
                    self._leave(node, reason, ints)
                case UnwindNode(exception):
                    base = ReinterpretNode(HeapBaseNode(), LONG)
                    handle = IntegerSubNode(ReinterpretNode(exception, LONG), base)
                    b.add(WriteNode(LONG, self._record, WorkItemRecord.EXCEPTION, handle))
                    self._leave(node, Event.UNWIND, [])
                case TrapNode(message, hint):
                    self._leave(node, Event.TRAP, [], message, hint)
                case InvokeNode() if may_fail(node.method):
                    self._call(node)
                case ExceptionPendingNode():
                    graph.replace(node, b.add(LogicNegationNode(equals(self._status(), 0))))
                case CurrentSiteNode():
                    graph.replace(
                        node, b.constant(INT, self._sites.number(Event.CALL, node.position))
                    )
                case WorkItemRecordNode():
                    graph.replace(node, self._record)
                case CallDepthNode():
                    graph.replace(node, self._convention.depth)

    @property
    def _record(self) -> Node:
        return self._convention.record

    def _stub(self, name: str) -> JavaMethod:
        return self._meta.routine(f"{STUB_CLASS}.{name}")

    def _status(self) -> Node:
        return ReadNode(INT, self._record, WorkItemRecord.SITE)

    def _leave(self, exit: Node, cause: Reason | Event, arguments: list[Node], *trap: str) -> None:
        b = Builder.at(self._graph, exit)
        values = [
            b.constant(INT, self._sites.number(cause, exit.position, *trap)),
            *map(b.add, arguments),
        ]
        if STUBS[cause] not in self._stub_calls:
            self._stub_calls[STUBS[cause]] = self._stub_call(STUBS[cause], len(values))
        shared, phis = self._stub_calls[STUBS[cause]]
        b.block.set_terminator(GotoNode(shared))
        for phi, value in zip(phis, values, strict=True):
            phi.set_value(b.block, value)

    def _stub_call(self, name: str, count: int) -> tuple[Block, list[PhiNode]]:
        b = Builder(self._graph, Block(is_cold=True))
        phis = [b.block.insert(PhiNode(INT)) for _ in range(count)]
        if self._convention.clears_late:
            self._convention.clear_record(b)
        if self._convention.has_own_record:
            b.add(WriteNode(INT, self._record, WorkItemRecord.DEPTH, self._convention.depth))
        b.add(ForeignCallNode(self._stub(name), [self._record, *phis]))
        b.end(GotoNode(self._exit))
        return b.block, phis

    @cached_property
    def _exit(self) -> Block:
        """Return the block in which the function returns with a failure in the record."""
        b, result = Builder(self._graph, Block(is_cold=True)), self._graph.result
        if self._graph.is_kernel and self._convention.has_own_record:
            report = [self._convention.launch_record, self._status()]
            b.add(ForeignCallNode(self._stub("reportFailure"), report))
        b.end(ReturnNode([] if result is VOID else [constant(result, 0)]))
        return b.block

    def _call(self, invoke: InvokeNode) -> None:
        graph, depth, b = self._graph, self._convention.depth, Builder.at(self._graph, invoke)
        site = constant(INT, self._sites.number(Event.CALL, invoke.position))
        entry = AddressNode(self._record, ZeroExtendNode(depth), INT.size)
        b.add(WriteNode(INT, entry, WorkItemRecord.CALL_SITES, site))
        arguments = [*invoke.arguments, self._record, IntegerAddNode(depth, constant(INT, 1))]
        following, rest = invoke.next, Block()
        assert following is not None
        graph.replace(invoke, b.add(InvokeNode(invoke.method, arguments)))
        rest.take_tail(following)
        b.before = None
        if invoke.catches:
            cause = AndNode(self._status(), constant(INT, CAUSE_MASK))
            goes_on: Node = IntegerLessThanNode(cause, constant(INT, FIRST_FATAL_CODE))
        else:
            goes_on = equals(self._status(), 0)
        b.end(IfNode(goes_on, rest, self._exit))
