"""Finds what became of a graph's calls, checks and allocations, and why."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import descriptor_stamp
from graal_py.meta.exceptions import Reason
from graal_py.meta.types import JavaMethod, JavaType, SourcePosition
from graal_py.nodes import control, objects, values
from graal_py.nodes.calls import ImplicitExceptionNode, InvokeNode
from graal_py.nodes.logic import IsNullNode
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.guard_lowering import lower_guards
from graal_py.phases.pipeline import Phase
from graal_py_hotspot_hsail.compiler.phases.linking import link_runtime
from graal_py_hotspot_hsail.tooling.explorer.heat import Heat, block_heats
from graal_py_hotspot_hsail.tooling.explorer.listings import (
    Place,
    brief,
    is_users,
    library_origin,
    places,
    short_name,
)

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
Kind = Literal["allocation", "call", "check"]


class Finding(NamedTuple):
    kind: Kind
    places: list[Place]
    what: str
    why: str
    remains: bool = False
    origin: str = ""  # The library's method from which it was inlined, if any.
    heat: Heat = Heat()
    callee: JavaMethod | None = None  # Of a call that remains.


class Findings:
    """Follows each check and allocation from phase to phase, by its place in the bytecode.

    Of a library's function, it notes only the calls and allocations that remain.
    """

    def __init__(self, follows_all: bool) -> None:
        self._follows_all = follows_all
        self._checks: dict[_Site, Finding] = {}
        self._allocations: dict[_Site, Finding] = {}
        self._calls: dict[_Site, Finding] = {}
        self._inlined: list[Finding] = []
        self._is_like_java = True  # Later phases speak of memory, which would explain nothing.
        self._is_linked = False
        self._has_guards = follows_all

    def __iter__(self) -> Iterator[Finding]:
        yield from self._allocations.values()
        yield from self._calls.values()
        yield from self._inlined
        yield from self._checks.values()

    def update(self, phase: Phase, name: str, graph: Graph) -> None:
        finder = _Finder(graph)
        if self._has_guards:
            _merge(self._checks, dict(finder.checks(self._is_like_java)), name, self._is_like_java)
            if self._is_like_java:
                self._checks |= finder.caught_checks()
        if phase is link_runtime or (self._follows_all and not self._is_linked):
            _merge(self._allocations, dict(finder.allocations()), name, True)
        if phase is link_runtime:
            self._calls, self._inlined = dict(finder.calls()), list(_inlined_calls(graph))
            self._is_linked = True
        elif phase is remove_dead_code and self._is_linked:
            self._drop_dead_paths(graph)
        self._is_like_java &= phase is not remove_dead_code
        self._has_guards &= phase is not lower_guards

    def _drop_dead_paths(self, graph: Graph) -> None:
        """Forget the calls and allocations of which lowering and the later phases left no node."""
        alive = {_site(None, node.position)[1:] for node in graph.nodes(Node)}
        self._calls = {site: call for site, call in self._calls.items() if site[1:] in alive}
        self._allocations = {
            site: found
            for site, found in self._allocations.items()
            if site[1:] in alive or not found.remains
        }


class _Finder:
    """Lists what remains in a graph as it is now."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def checks(self, is_like_java: bool) -> Iterator[tuple[_Site, Finding]]:
        for node in self._graph.nodes(Node):
            if isinstance(node, control.GuardNode | control.RaiseNode):
                what, why = _CHECKS[node.reason]
                why = why.format(_describe(_subject(node), self._graph))
                if isinstance(node, control.RaiseNode) and is_like_java:
                    why = "it fails whenever it is reached"
                yield _site(node.reason, node.position), self._remaining("check", node, what, why)

    def caught_checks(self) -> Iterator[tuple[_Site, Finding]]:
        why = "a handler catches its exception, so it is an ordinary branch"
        for node in self._graph.nodes(ImplicitExceptionNode):
            site = ImplicitExceptionNode, *_site(node.reason, node.position)
            yield site, self._remaining("check", node, _CHECKS[node.reason][0], why)

    def allocations(self) -> Iterator[tuple[_Site, Finding]]:
        for node in self._graph.nodes(Node):
            if isinstance(node, objects.NewInstanceNode | objects.NewArrayNode):
                what, is_cold = f"new {brief(node.type)}", _is_exception(node.type)
                found = self._remaining("allocation", node, what, _escape(node), is_cold)
                yield _site(node.type, node.position), found
            elif isinstance(node, objects.AllocateNode):
                why = "its class is known only at run time"
                found = self._remaining("allocation", node, "a new object", why)
                yield _site(objects.AllocateNode, node.position), found

    def calls(self) -> Iterator[tuple[_Site, Finding]]:
        log = self._graph.inlining_log
        reasons = {_site(c.callee, c.position): c.reason for c in log if not c.inlined}
        for node in self._graph.nodes(InvokeNode):
            callee = node.method
            if "Dispatcher" in callee.markers:
                why = "it picks one of several targets of a virtual call"
            else:
                why = reasons.get(_site(callee, node.position), "it is a runtime routine")
            found = self._remaining("call", node, brief(callee), why, _serves_exception(callee))
            yield _site(callee, node.position), found._replace(callee=callee)

    def _remaining(
        self, kind: Kind, node: Node, what: str, why: str, is_cold: bool = False
    ) -> Finding:
        at, heat = node.position, self._heats[node.home].within(Heat(is_cold=is_cold))
        origin = "" if at and at.method.holder.hidden else library_origin(at)
        return Finding(kind, places(at), what, why, True, origin, heat)

    @cached_property
    def _heats(self) -> dict[Block, Heat]:
        return block_heats(self._graph)


def _is_exception(type: JavaType) -> bool:
    return type.is_subtype_of(type.meta.lookup("java/lang/Throwable"))


def _serves_exception(method: JavaMethod) -> bool:
    """Tell whether a method builds or fetches an exception, which may then be caught nearby."""
    if method.name == "<init>":
        return _is_exception(method.holder)
    result = descriptor_stamp(method.holder.meta, method.result).type
    return result is not None and _is_exception(result)


def _inlined_calls(graph: Graph) -> Iterator[Finding]:
    """List the calls of the user's own code that were inlined."""
    for call in graph.inlining_log:
        is_trivial = call.callee.holder.name == "java/lang/Object"
        if call.inlined and is_users(call.position.method) and not is_trivial:
            yield Finding("call", places(call.position), brief(call.callee), call.reason)


def _merge(
    known: dict[_Site, Finding], present: dict[_Site, Finding], phase: str, reword: bool
) -> None:
    for site, finding in known.items():
        if finding.remains and site not in present and site[0] is not ImplicitExceptionNode:
            known[site] = finding._replace(remains=False, heat=Heat(), why=f"removed by “{phase}”")
    known |= {site: new for site, new in present.items() if reword or site not in known}


def _site(kind: object, position: SourcePosition | None) -> _Site:
    return kind, *((at.method, at.bci) for at in (position.chain() if position else ()))


def _subject(check: control.GuardNode | control.RaiseNode) -> Node | None:
    """Return the value that a check doubts."""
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


def _escape(allocation: Node) -> str:
    """Say why escape analysis leaves an allocation, by the first use that needs a real object."""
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
                    return f"it is passed to {short_name(method)}, which is not inlined"
                case objects.StoreFieldNode(field=field, value=value) if value is alias:
                    return f"it is stored in the field {brief(field)}"
                case objects.StoreIndexedNode(value=value) if value is alias:
                    return "it is stored in an array"
    if isinstance(allocation, objects.NewArrayNode):
        if not isinstance(allocation.length, values.ConstantNode):
            return "its length is not a constant"
        return "it is indexed by a variable, or used as a whole"
    if len(aliases) > 1:
        return "it meets other objects, or null, where paths join"
    return "its identity is used, or escape analysis is off"
