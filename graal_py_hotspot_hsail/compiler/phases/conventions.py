"""Adds the hidden parameters of kernels and functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from graal_py.graph.graph import Block, Graph, Parameter
from graal_py.graph.node import Node
from graal_py.meta.kinds import BYTE, INT, LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.control import IfNode, RaiseNode, ReturnNode
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.groups import Query, RangeNode
from graal_py.nodes.integer import IntegerAddNode, IntegerDivNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, LogicOrNode, equals
from graal_py.nodes.memory import AccessNode, AddressNode, HeapBaseNode, ReadNode, WriteNode
from graal_py.nodes.values import (
    ConstantNode,
    ObjectConstantNode,
    ParameterNode,
    WorkItemIdNode,
    constant,
)
from graal_py.program import Program
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks
from graal_py_hotspot_hsail.compiler.phases.lowering import object_at, read_top
from graal_py_hotspot_hsail.compiler.signature import (
    DEPTH,
    FIRST_ID,
    HEAP,
    RECORD,
    RECORDS,
    STARTED,
    Signature,
    Slot,
    SlotRole,
    range_slot,
)
from graal_py_hotspot_hsail.memory.config import HeapHeader, WorkItemRecord


class Convention:
    """Adds the parameters that failing needs to a graph, and gives the values made of them."""

    def __init__(
        self, graph: Graph, signature: Signature, uses_record: Callable[[Node], bool]
    ) -> None:
        self._graph = graph
        self.clears_late = False  # If so, a check that fails must first clear the record.
        first = next(node for node in graph.entry.nodes() if not isinstance(node, ConstantNode))
        self._b = b = Builder(graph, graph.entry, first)
        self.has_own_record = not graph.is_kernel or signature.record_size > 0
        if graph.is_kernel:
            self.record = self.launch_record = self._parameter(RECORD, "failure")
            self.depth = b.constant(INT, 0)
            if self.has_own_record:
                self._begin_batched(first, signature, uses_record)
        else:
            self.record = self._parameter(RECORD, "item")
            self.depth = self._parameter(DEPTH, "depth")

    def _parameter(self, slot: Slot, name: str) -> Node:
        index = self._graph.add_parameter(slot, Parameter(name, slot.kind))
        return self._b.add(ParameterNode(slot.kind, index))

    def _begin_batched(
        self, first: Node, signature: Signature, uses_record: Callable[[Node], bool]
    ) -> None:
        b, graph = self._b, self._graph
        ids = list(graph.nodes(WorkItemIdNode))
        index = b.add(WorkItemIdNode())
        work_item = b.add(IntegerAddNode(self._parameter(FIRST_ID, "first"), index))
        records = self._parameter(RECORDS, "records")
        self.record = b.add(object_at(records, ZeroExtendNode(index), signature.record_size))
        answers = self._place_in_range()
        if signature.allocates and not signature.has_meetings:  # A group must start as a whole.
            self._admit(first, index)
        self._place_clearing(uses_record)
        for node in ids:  # Last, since the builder may stand before one of them.
            graph.replace(node, work_item)
        for query, answer in answers.items():
            graph.replace(query, answer)

    def _place_in_range(self) -> dict[Node, Node]:
        """Answer the queries about the whole range, since the device knows only of the batch."""
        answers: dict[Node, Node] = {}
        parameter = cache(self._parameter)
        for node in self._graph.nodes(RangeNode):
            query, dimension = node.query, node.dimension
            if query in (Query.GLOBAL_ID, Query.GLOBAL_SIZE, Query.GROUP_ID, Query.GROUP_COUNT):
                role = SlotRole.RANGE_SIZE if query.is_size else SlotRole.ORIGIN
                value = parameter(range_slot(role, dimension), f"{role.name.lower()}.{dimension}")
                if query in (Query.GROUP_ID, Query.GROUP_COUNT):
                    value = IntegerDivNode(value, RangeNode(Query.LOCAL_SIZE, dimension))
                if not query.is_size:
                    value = IntegerAddNode(value, RangeNode(query, dimension))
                answers[node] = self._b.add(value)
        return answers

    def _place_clearing(self, uses_record: Callable[[Node], bool]) -> None:
        b, graph = self._b, self._graph
        returning = returning_blocks(graph)
        uses = (node for block in returning for node in block.nodes() if uses_record(node))
        self.clears_late = b.block in returning and not any(uses)
        if not self.clears_late:
            self.clear_record(b)
            return
        # Most work-items never fail, and then need not touch their records at all.
        following = dict.fromkeys(after for block in returning for after in block.successors)
        for block in following:
            if block not in returning and not isinstance(block.first, RaiseNode):
                self.clear_record(Builder(graph, block, block.nodes()[len(block.phis())]))

    def clear_record(self, b: Builder) -> None:
        for offset in range(0, WorkItemRecord.SHARED_SIZE, LONG.size):
            b.add(WriteNode(LONG, self.record, offset, constant(LONG, 0)))

    def _admit(self, first: Node, index: Node) -> None:
        """Make a work-item that finds little room return, and wait for garbage to be collected."""
        b = self._b
        started = self._parameter(STARTED, "started")
        flag = b.add(AddressNode(started, ZeroExtendNode(index), 1))
        top = read_top(HeapBaseNode())
        crowded = IntegerLessThanNode(
            ReadNode(LONG, HeapBaseNode(), HeapHeader.ADMISSION_LIMIT), top
        )
        waits = b.add(LogicOrNode(LogicNegationNode(equals(ReadNode(BYTE, flag, 0), 0)), crowded))
        admitted, waiting = Block(), Block(is_cold=True)
        admitted.take_tail(first)
        waiting.insert(ReturnNode([]))
        b.block.insert(IfNode(waits, waiting, admitted))
        b.block = admitted
        b.add(WriteNode(BYTE, flag, 0, constant(BYTE.stack_kind, 1)))


def pass_heap_base(program: Program) -> None:
    """Give each unit that needs the heap's address a last parameter for it, which calls fill."""
    with_heap = program.callers_of(lambda unit: _touches_heap(unit.graph))
    callees = {unit.method for unit in with_heap if not unit.is_kernel}
    for graph in (unit.graph for unit in with_heap):
        graph.add_parameter(HEAP, Parameter("heap", HEAP.kind))
        for invoke in graph.nodes(InvokeNode):
            if invoke.method in callees:
                invoke.arguments.append(base := Builder.at(graph, invoke).add(HeapBaseNode()))
                base.add_usage(invoke)


def _touches_heap(graph: Graph) -> bool:
    return any(
        isinstance(node, HeapBaseNode | ObjectConstantNode)
        or (isinstance(node, AccessNode) and node.element is OBJECT)
        for node in graph.nodes(Node)
    )
