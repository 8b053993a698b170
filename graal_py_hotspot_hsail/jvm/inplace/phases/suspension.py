"""Lets a frame stop at a request, and go on later in a copy of its function.

At the request the frame logs its live values and returns, and so do its callers. No reference then
stays in native code, so the collector may move anything. The JVM resumes the frames one by one,
innermost first. The copy that it calls, a *resumer*, takes the values from the workspace and jumps
to the point. The function itself keeps only the exits, and loses nothing by them.
"""

from __future__ import annotations

from graal_py.graph.cfg import effect_of, members
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode, PureNode
from graal_py.graph.ssa import add_definitions
from graal_py.java.arguments import MethodCopy
from graal_py.loops.cloning import copy_node
from graal_py.meta.kinds import BOOLEAN, BYTE, INT, LONG, OBJECT, VOID
from graal_py.meta.types import JavaMethod
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ExceptionObjectNode, ExceptionPendingNode, InvokeNode
from graal_py.nodes.control import (
    GotoNode,
    GuardNode,
    IfNode,
    IntegerSwitchNode,
    RaiseNode,
    ReturnNode,
    UnwindNode,
)
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.logic import LogicNegationNode, equals
from graal_py.nodes.memory import AddressNode, HeapBaseNode, ReadNode
from graal_py.nodes.objects import HubNode
from graal_py.nodes.values import ConstantNode, WorkItemIdNode, constant, logic_constant
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.jvm.inplace.nodes import (
    Action,
    RequestNode,
    SlotNode,
    SpeculationNode,
    StopNode,
)
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import add_detour, cut_before, merge_result
from graal_py_hotspot_hsail.jvm.inplace.points import Point, Points
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace

# Computed again rather than logged. An address inside an object could not follow its object.
_Repeatable = AddressNode | HeapBaseNode | HubNode | SlotNode | WorkItemIdNode
_Stopping = RequestNode | StopNode | GuardNode | RaiseNode | UnwindNode


def await_callees(program: Program, points: Points, workspace: Workspace) -> None:
    """Make each caller stop when its callee has, and go on with the result if there may be one."""
    stopping = program.callers_of(lambda unit: unit.graph.has(_Stopping))
    throwing = program.callers_of(_may_throw)

    def catches(call: InvokeNode) -> bool:
        return call.catches and program.function(call.method) in throwing

    resumable = program.callers_of(
        lambda unit: unit.graph.has(RequestNode) or any(map(catches, unit.graph.nodes(InvokeNode)))
    )
    for graph in (unit.graph for unit in program.units()):
        for call in graph.nodes(InvokeNode):
            if (callee := program.function(call.method)) in stopping:
                assert call.next is not None
                flag = AddressNode(HeapBaseNode(), ZeroExtendNode(WorkItemIdNode()), 1)
                runs_on = equals(ReadNode(BYTE, flag, workspace.layout["STOPPED"]), 0)
                request = RequestNode(Action.AWAIT, [], call.stamp, None, call.catches)
                request.position = call.position
                join = add_detour(graph, call.next, LogicNegationNode(runs_on), request)
                if callee not in resumable and not catches(call):
                    cut_before(request, points.stop(Action.AWAIT, request, []))
                elif call.kind is not VOID:
                    merge_result(join, call, request)
        graph.remove_unreachable()


def _may_throw(unit: Unit) -> bool:
    return any(
        isinstance(node, RequestNode | GuardNode | RaiseNode | UnwindNode)
        and not isinstance(node, SpeculationNode)
        for node in unit.graph.nodes(Node)
    )


def suspend_at_requests(program: Program, points: Points, workspace: Workspace) -> None:
    """End each graph at its requests, and make the resumers, which the kernel calls on demand."""
    (kernel,) = program.entry_points
    export = program.context.meta.routine("graalpy/vm/live/Stops.export")
    services: list[JavaMethod] = [export]
    for unit in program.units():
        graph = unit.graph
        stops = _plan_stops(graph, points, resumer=len(services) + 1)
        if any(points.all[number].resumer for number, _ in stops.values()):
            services.append(MethodCopy(export))
            program.add_graph(services[-1], _resumer(graph, stops, points, workspace), unit)
        for request, (number, live) in stops.items():
            cut_before(request, StopNode(number, [*request.arguments, *live]))
        for pending in graph.nodes(ExceptionPendingNode):  # Exceptions come only by way of the JVM.
            graph.replace(pending, graph.add_constant(logic_constant(False)))
        graph.remove_unreachable()
        program.find_callees(unit)
    serve = MethodCopy(export)
    program.add_graph(serve, _switch(services, workspace), kernel)
    _call_if_asked(kernel.graph, serve, workspace)
    program.find_callees(kernel)


_Stops = dict[RequestNode, tuple[int, list[Node]]]  # The point of each, and what lives through it.


def _plan_stops(graph: Graph, points: Points, resumer: int) -> _Stops:
    """Give each request a point and the end of a block, and find the values that outlive it."""
    requests = list(graph.nodes(RequestNode))
    if not requests:
        return {}
    for request in requests:
        assert request.next is not None
        head, rest = request.home, Block()
        rest.take_tail(request.next)
        head.insert(GotoNode(rest))
    _repeat_cheap_values(graph)
    live_in, stops = _live_values(graph), {}
    for request in requests:
        (rest,) = request.home.successors
        is_last = graph.is_kernel and not request.catches and _only_returns(rest)
        point = Point(request.action, len(request.arguments), request.subject, request.position)
        point.catches, point.resumer = request.catches, 0 if is_last else resumer
        live = [] if is_last else [value for value in live_in[rest] if value is not request]
        stops[request] = points.add(point), live
    return stops


def _only_returns(block: Block) -> bool:
    seen = set()
    while block not in seen and all(node.removable for node in block.body()):
        seen.add(block)
        if not isinstance(end := block.terminator, GotoNode):
            return isinstance(end, ReturnNode)
        block = end.target
    return False


def _repeat_cheap_values(graph: Graph) -> None:
    """Copy conditions, which cannot pass through a phi, and _Repeatables to the blocks of users."""
    pending = list(graph.nodes(Node))
    while pending:
        value = pending.pop()
        is_condition = value.kind is BOOLEAN and isinstance(value, PureNode)
        if isinstance(value, ConstantNode) or not (is_condition or isinstance(value, _Repeatable)):
            continue
        for user in list(value.usages):
            sites = [site for used, site in user.uses() if used is value]
            for site in dict.fromkeys(site for site in sites if site.home is not value.home):
                copy = site.home.insert(copy_node(value, lambda same: same), site)
                if isinstance(user, PhiNode):
                    user.set_value(site.home, copy)
                else:
                    user.replace_input(value, copy)


def _live_values(graph: Graph) -> dict[Block, list[Node]]:
    """Return the values, other than constants, that are live at the start of each block."""
    values = [n for n in graph.nodes(Node) if n.usages and not isinstance(n, ConstantNode)]
    numbers = {value: number for number, value in enumerate(values)}

    def known(nodes: list[Node]) -> list[int]:
        return [numbers[node] for node in nodes if node in numbers]

    def effect(block: Block) -> tuple[int, int]:
        steps = [
            ([] if isinstance(node, PhiNode) else known(node.inputs()), known([node]))
            for node in block.nodes()
        ]
        passed = [phi.values[block] for after in block.successors for phi in after.phis()]
        return effect_of([*steps, (known(passed), [])])

    live = graph.cfg().live_in(effect)
    return {block: [values[number] for number in members(bits)] for block, bits in live.items()}


def _resumer(graph: Graph, stops: _Stops, points: Points, workspace: Workspace) -> Graph:
    """Return a copy of a graph that starts after any of its requests."""
    copy = Graph(f"{graph.name}.resume")
    copies = _copy_blocks(graph, copy)
    restored: dict[Node, dict[Block, Node]] = {}
    entries: dict[int, Block] = {}
    for original, (number, live) in stops.items():
        request = copies[original]
        (rest,) = request.home.successors
        values = [copies[value] for value in live]
        if points.all[number].resumer:
            b = Builder(copy, entries.setdefault(number, Block()), position=request.position)
            for index, value in enumerate(values):
                slot = b.add(workspace.slot(value.kind, "live", index))
                restored.setdefault(value, {})[b.block] = slot
            if request.usages:
                result = b.add(workspace.fixed("RESULT", request.kind))
                restored.setdefault(request, {})[b.block] = result
            b.end(GotoNode(rest))
        request.home.set_terminator(StopNode(number, [*request.inputs(), *values]))
    _jump_to_point(copy, entries, workspace)
    for value, definitions in restored.items():
        add_definitions(value, definitions)
    for request in map(copies.__getitem__, stops):
        request.home.remove(request)
    _finish_resumer(copy, graph.is_kernel, points, workspace)
    copy.remove_unreachable()
    return copy


def _copy_blocks(graph: Graph, copy: Graph) -> dict[Node, Node]:
    """Give another graph copies of all the blocks, to which nothing leads yet."""
    blocks = {block: Block(block.is_cold) for block in graph.blocks()}
    copies: dict[Node, Node] = {}
    for block, new in blocks.items():
        for node in block.nodes():
            is_phi = isinstance(node, PhiNode)
            twin = PhiNode(node.kind) if is_phi else copy_node(node, copies.__getitem__)
            if isinstance(twin, ControlNode):
                twin.map_successors(blocks.__getitem__)
            is_constant = isinstance(twin, ConstantNode)
            copies[node] = Builder(copy, new).add(twin) if is_constant else new.insert(twin)
    for phi in graph.nodes(PhiNode):
        twin = copies[phi]
        assert isinstance(twin, PhiNode)
        for source, value in phi.values.items():
            twin.set_value(blocks[source], copies[value])
    return copies


def _jump_to_point(graph: Graph, entries: dict[int, Block], workspace: Workspace) -> None:
    b, (*keys, _) = Builder(graph, graph.entry), entries
    point = b.add(workspace.fixed("POINT", INT))
    graph.entry.insert(IntegerSwitchNode(point, tuple(keys), list(entries.values())))


def _finish_resumer(graph: Graph, is_kernel: bool, points: Points, workspace: Workspace) -> None:
    """Take exceptions from the JVM, and give it the result, since the caller has stopped too."""
    for node in graph.nodes(Node):
        b = Builder.at(graph, node)
        match node:
            case ExceptionPendingNode():
                graph.replace(node, b.add(LogicNegationNode(equals(workspace.read("PENDING"), 0))))
            case ExceptionObjectNode():
                b.add(workspace.write("PENDING", constant(LONG, 0)))
                graph.replace(node, b.add(workspace.fixed("RESULT", OBJECT)))
            case ReturnNode(values) if not is_kernel:
                node.home.set_terminator(points.stop(Action.RETURN, node, values))


def _switch(services: list[JavaMethod], workspace: Workspace) -> Graph:
    """Return a function that calls the service whose number the JVM has put in the workspace."""
    graph, arms = Graph("serve"), [Block() for _ in services]
    for arm, method in zip(arms, services, strict=True):
        arm.insert(InvokeNode(method, []))
        arm.insert(ReturnNode([]))
    service = workspace.fixed("SERVICE", INT)
    Builder(graph, graph.entry).end(IntegerSwitchNode(service, tuple(range(1, len(arms))), arms))
    return graph


def _call_if_asked(kernel: Graph, serve: JavaMethod, workspace: Workspace) -> None:
    first = next(node for node in kernel.entry.nodes() if not isinstance(node, ConstantNode))
    usual, other = Block(), Block(is_cold=True)
    usual.take_tail(first)
    other.insert(InvokeNode(serve, []))
    other.insert(ReturnNode([]))
    is_usual = equals(workspace.fixed("SERVICE", INT), 0)
    Builder(kernel, kernel.entry).end(IfNode(is_usual, usual, other))
