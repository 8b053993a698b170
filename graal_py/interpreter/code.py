"""A method's graph, laid out for the interpreter."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.interpreter.steps import Step, make_step
from graal_py.meta.heap import Heap
from graal_py.meta.types import JavaType
from graal_py.nodes import calls, objects
from graal_py.nodes.control import GuardNode
from graal_py.nodes.values import ConstantNode, ParameterNode

_EVENTS = (
    ControlNode | GuardNode | calls.InvokeNode | calls.ImplicitExceptionNode
    | calls.ExceptionPendingNode | calls.ExceptionObjectNode
)  # fmt: skip


@dataclass(eq=False)
class Run:
    """Steps, and then a node that the interpreter must see to.

    That is an event, or else a node that may have to initialise `needs` before its own step.
    """

    steps: list[Step] = field(default_factory=list)
    node: Node | None = None
    inputs: list[int] = field(default_factory=list)
    needs: JavaType | None = None
    next: Run | None = None


@dataclass
class Edge:
    target: Run
    phis: list[int]
    values: list[int]


class Code:
    def __init__(self, graph: Graph, heap: Heap) -> None:
        blocks = graph.blocks()
        nodes = [node for block in blocks for node in block.nodes()]
        for before, node in pairwise(nodes):  # A jump has none, but may be where a limit is met.
            node.position = node.position or before.position
        self.slots = {node: index for index, node in enumerate(nodes)}
        self.template = [node.value if isinstance(node, ConstantNode) else 0 for node in nodes]
        self.parameters = [(self.slots[n], n.index) for n in nodes if isinstance(n, ParameterNode)]
        starts = {block: self._lay_out(block, heap) for block in blocks}
        self.entry = starts[graph.entry]
        self.edges: dict[Node, list[Edge]] = {
            block.terminator: [
                Edge(
                    starts[target],
                    [self.slots[phi] for phi in target.phis()],
                    [self.slots[phi.values[block]] for phi in target.phis()],
                )
                for target in block.successors
            ]
            for block in blocks
        }

    def _lay_out(self, block: Block, heap: Heap) -> Run:
        first = run = Run()
        for node in block.nodes():
            needs = _class_needed(node)
            if needs or isinstance(node, _EVENTS):
                run.node, run.needs, run.next = node, needs, Run()
                run.inputs = [self.slots[value] for value in node.inputs()]
                run = run.next
            if not isinstance(node, _EVENTS | PhiNode | ConstantNode | ParameterNode):
                run.steps.append(make_step(node, self.slots, heap))
        return first


def _class_needed(node: Node) -> JavaType | None:
    match node:
        case objects.LoadFieldNode(field=f) | objects.StoreFieldNode(field=f) if f.is_static:
            return f.holder
        case objects.NewInstanceNode(type) if not type.is_system:
            return type
    return None
