"""What became of a graph's calls, checks and allocations, and why."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.meta.exceptions import Reason
from graal_py.meta.types import SourcePosition
from graal_py.nodes import control, objects, values
from graal_py.nodes.calls import ImplicitExceptionNode, InvokeNode
from graal_py.nodes.logic import IsNullNode
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.pipeline import Phase
from graal_py.phases.private_arrays import privatize_arrays
from graal_py_hotspot_hsail.tooling.explorer.listings import Place, is_users, places

_CHECKS = {
    Reason.NULL_POINTER: ("null check", "{} may be null"),
    Reason.OUT_OF_BOUNDS: ("bounds check", "the index is {}, which may lie outside"),
    Reason.DIVISION_BY_ZERO: ("zero check", "the divisor may be zero"),
    Reason.NEGATIVE_ARRAY_SIZE: ("size check", "{} may be negative"),
    Reason.ARRAY_TOO_LARGE: ("size check", "the length may be more than an array can have"),
    Reason.ARRAY_STORE: ("store check", "the array's class may not admit {}"),
    Reason.CLASS_CAST: ("cast check", "the class of {} is not known"),
    Reason.STACK_OVERFLOW: ("stack check", "the method is recursive"),
    Reason.OUT_OF_MEMORY: ("heap check", "the heap may be full"),
}

_Site = tuple[object, ...]  # The same for a node and for its copies.


class Finding(NamedTuple):
    places: list[Place]
    what: str
    remains: bool  # As a call, a check or an allocation.
    why: str


class Findings:
    """Follows each check and allocation from phase to phase, by its place in the bytecode."""

    def __init__(self) -> None:
        self.checks: dict[_Site, Finding] = {}
        self.allocations: dict[_Site, Finding] = {}
        self._has_objects = True  # Later phases speak of memory, which would explain nothing.
        self._has_guards = True

    def update(self, phase: Phase, name: str, graph: Graph) -> None:
        if self._has_guards:
            _merge(self.checks, dict(_checks(graph, self._has_objects)), name, self._has_objects)
        if self._has_objects or phase is privatize_arrays:
            _merge(self.allocations, dict(_allocations(graph)), name, True)
            self.checks |= _caught_checks(graph)
        self._has_objects &= phase is not remove_dead_code
        self._has_guards &= phase is not lower_guards


def calls(graph: Graph) -> Iterator[Finding]:
    """Those that the user's own code makes."""
    for call in graph.inlining_log:
        if is_users(call.position.method) and call.callee.holder.name != "java/lang/Object":
            yield Finding(places(call.position), str(call.callee), not call.inlined, call.reason)


def _merge(
    known: dict[_Site, Finding], present: dict[_Site, Finding], phase: str, reword: bool
) -> None:
    for site, finding in known.items():
        if finding.remains and site not in present and site[0] is not ImplicitExceptionNode:
            known[site] = finding._replace(remains=False, why=f"removed by “{phase}”")
    known |= {site: new for site, new in present.items() if reword or site not in known}


def _site(kind: object, position: SourcePosition | None) -> _Site:
    return kind, *((at.method, at.bci) for at in (position.chain() if position else ()))


def _checks(graph: Graph, has_objects: bool) -> Iterator[tuple[_Site, Finding]]:
    for node in graph.nodes(Node):
        if isinstance(node, control.GuardNode | control.RaiseNode):
            what, why = _CHECKS[node.reason]
            why = why.format(_describe(_subject(node), graph))
            if isinstance(node, control.RaiseNode) and has_objects:
                why = "it fails whenever it is reached"
            yield _site(node.reason, node.position), _remaining(node, what, why)


def _caught_checks(graph: Graph) -> dict[_Site, Finding]:
    why = "a handler catches its exception, so it is an ordinary branch"
    return {
        (ImplicitExceptionNode, *_site(node.reason, node.position)): _remaining(
            node, _CHECKS[node.reason][0], why
        )
        for node in graph.nodes(ImplicitExceptionNode)
    }


def _subject(check: control.GuardNode | control.RaiseNode) -> Node | None:
    """The value that is in doubt."""
    if check.arguments:
        return check.arguments[0]
    tests = check.condition.inputs() if isinstance(check, control.GuardNode) else []
    return next((test.x for test in tests if isinstance(test, IsNullNode)), None)


def _describe(value: Node | None, graph: Graph) -> str:
    match value:
        case values.ParameterNode(index=index) if index in graph.parameters:
            return f"the parameter “{graph.parameters[index].name}”"
        case values.WorkItemIdNode():
            return "the work-item's number"
        case values.IntegerConstantNode(number):
            return str(number)
        case objects.LoadFieldNode(field=field):
            return f"the field “{field.name}”"
        case objects.LoadIndexedNode():
            return "an array's element"
        case InvokeNode(method=method):
            return f"the result of {method.name}"
        case PhiNode():
            return "a variable set on several paths"
    return "a computed value"


def _allocations(graph: Graph) -> Iterator[tuple[_Site, Finding]]:
    for node in graph.nodes(Node):
        if isinstance(node, objects.NewInstanceNode | objects.NewArrayNode):
            yield (
                _site(node.type, node.position),
                _remaining(node, f"new {node.type}", _escape(node)),
            )


def _escape(allocation: Node) -> str:
    """Why escape analysis leaves an allocation: the first use that needs a real object."""
    aliases = [allocation]
    for alias in aliases:
        for user in alias.usages:
            match user:
                case PhiNode() if user not in aliases:
                    aliases.append(user)
                case control.ReturnNode():
                    return "it is returned"
                case control.UnwindNode():
                    return "it is thrown"
                case InvokeNode(method=method):
                    return f"it is passed to {method}, which is not inlined"
                case objects.StoreFieldNode(field=field, value=value) if value is alias:
                    return f"it is stored in the field {field}"
                case objects.StoreIndexedNode(value=value) if value is alias:
                    return "it is stored in an array"
    if isinstance(allocation, objects.NewArrayNode):
        if not isinstance(allocation.length, values.ConstantNode):
            return "its length is not a constant"
        return "it is indexed by a variable, or used as a whole"
    if len(aliases) > 1:
        return "it meets other objects, or null, where paths join"
    return "its identity is used, or escape analysis is off"


def _remaining(node: Node, what: str, why: str) -> Finding:
    method = node.position.method if node.position else None
    if method and method.holder.is_system and not method.holder.hidden:
        what += f" in {method.holder.simple_name}.{method.name}"
    return Finding(places(node.position), what, True, why)
