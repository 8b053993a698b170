"""Turns the calls that a kernel has no code for into requests to the JVM."""

from __future__ import annotations

from graal_py.graph.graph import Graph
from graal_py.graph.node import Node
from graal_py.graph.stamps import exact_stamp
from graal_py.meta.types import JavaMethod, Provenance
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ImplicitExceptionNode, InvokeNode, VirtualInvokeNode
from graal_py.nodes.control import TrapNode
from graal_py.nodes.objects import LoadFieldNode, MonitorEnterNode, NewInstanceNode
from graal_py.replacements.unsupported import PASS_IT_IN
from graal_py_hotspot_hsail.compiler.heap_effects import returning_blocks
from graal_py_hotspot_hsail.jvm.inplace.constants import VARIABLE
from graal_py_hotspot_hsail.jvm.inplace.nodes import Action, RequestNode
from graal_py_hotspot_hsail.jvm.inplace.phases.editing import cut_before

_GET_CALLER = "getCallerClass"
# The native methods of these classes are part of the language, and not of the host.
_LANGUAGE = ("java/lang/Class", "java/lang/Object", "java/lang/reflect/Array")


def request_calls(graph: Graph) -> None:
    """Leave to the JVM each call without code, and each on a path that can only throw.

    Such a path is seldom taken, and would bring most of a kernel's code.
    """
    returning = returning_blocks(graph)
    for node in graph.nodes(Node):
        match node:
            case MonitorEnterNode():
                raise node.error("the kernel takes a lock, which only the JVM can hold")
            case LoadFieldNode(_, field) if field.holder.name == VARIABLE:
                cut_before(node, TrapNode("cannot compile a VarHandle that is not a constant", ""))
            case InvokeNode(method) if not method.holder.hidden or method.code is None:
                is_needed = method.code is None or isinstance(node, VirtualInvokeNode)
                if is_needed or node.home not in returning or _builds_exception(method):
                    _request(graph, node, is_needed)
    graph.remove_unreachable()


def request_exceptions(graph: Graph) -> None:
    """Have the JVM make the exceptions that handlers look at."""
    for node in graph.nodes(ImplicitExceptionNode):
        request = RequestNode(Action.MAKE_EXCEPTION, node.arguments, node.stamp, node.reason)
        graph.replace(node, Builder.at(graph, node).add(request))


def _request(graph: Graph, call: InvokeNode, is_needed: bool) -> None:
    method, arguments, b = call.method, call.arguments, Builder.at(graph, call)
    if _is_refused(call):
        raise call.error(f"cannot compile the native method {method}", PASS_IT_IN)
    if method.name == "<init>":
        new, *rest = arguments
        if isinstance(new, NewInstanceNode) and new.type is method.holder:
            # Nothing can use an object before its constructor, so the JVM's may take its place.
            made = RequestNode(Action.CONSTRUCT, rest, exact_stamp(new.type), method, call.catches)
            b.add(made)
            call.home.remove(call)
            graph.replace(new, made)
        elif is_needed:
            cut_before(call, TrapNode(f"cannot compile {method} for an object that exists", ""))
    elif _asks_for_caller(method):
        cut_before(call, TrapNode(f"cannot compile {method}, which must know its caller", ""))
    else:
        action = Action.CALL_VIRTUAL if isinstance(call, VirtualInvokeNode) else Action.CALL
        graph.replace(call, b.add(RequestNode(action, arguments, call.stamp, method, call.catches)))


def _builds_exception(method: JavaMethod) -> bool:
    throwable = method.holder.meta.lookup("java/lang/Throwable")
    return method.name == "<init>" and method.holder.is_subtype_of(throwable)


def _is_refused(call: InvokeNode) -> bool:
    """Tell whether the user's own code calls native code, as every item then would."""
    method, position = call.method, call.position
    by_user = position is not None and position.method.holder.provenance is Provenance.USER
    is_native = method.holder.methods[method.name, method.descriptor].code is None
    is_bound = not isinstance(call, VirtualInvokeNode)
    return by_user and is_native and is_bound and method.holder.name not in _LANGUAGE


def _asks_for_caller(method: JavaMethod) -> bool:
    code = method.holder.methods[method.name, method.descriptor].code
    names = (getattr(i.operand, "name", None) for i in code.instructions) if code else ()
    return method.name == _GET_CALLER or _GET_CALLER in names
