"""Parses a method's bytecode into a graph."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

# Importing these two completes the table of bytecodes.
import graal_py.java.invokes
import graal_py.java.objects  # noqa: F401
from graal_py.graph.graph import Block, Graph, Parameter
from graal_py.graph.node import Node
from graal_py.graph.stamps import descriptor_stamp
from graal_py.java.arguments import KnownArgument, declared_arguments
from graal_py.java.bytecodes import BYTECODES
from graal_py.java.context import Context
from graal_py.java.frame import Frame, Parse, PathEnded
from graal_py.java.world import Assumptions
from graal_py.meta.kinds import OBJECT, VOID, kind_of
from graal_py.meta.types import JavaMethod
from graal_py.nodes.builder import Builder
from graal_py.nodes.control import GotoNode, ReturnNode
from graal_py.nodes.objects import LoadIndexedNode
from graal_py.nodes.values import (
    ExactParameterNode,
    ObjectParameterNode,
    ParameterNode,
    WorkItemIdNode,
)


def parse_method(
    context: Context, method: JavaMethod, as_kernel: bool = False
) -> tuple[Graph, Assumptions]:
    """Parse a method. In a kernel, a recursion is inlined either whole or not at all."""
    may_unroll = as_kernel and bool(context.compilation and context.compilation.unrolls_recursion)
    parse = _parse(context, method, as_kernel, may_unroll)
    if not parse.unrolled.isdisjoint(parse.assumptions.called):
        parse = _parse(context, method, as_kernel, may_unroll=False)
    return parse.builder.graph, parse.assumptions


def _parse(context: Context, method: JavaMethod, as_kernel: bool, may_unroll: bool) -> Parse:
    graph = Graph(f"{method.holder}.{method.name}", kind_of(method.result).stack_kind)
    graph.method = method
    b = Builder(graph, graph.entry)
    parse, known = Parse(context, b, BYTECODES, may_unroll=may_unroll), declared_arguments(method)
    if context.compilation and not as_kernel:
        known = parse.assumptions.arguments[method] = context.compilation.world.calls.of(method)
    named = zip(method.parameter_names, known[:-1] if as_kernel else known, strict=False)
    arguments = [_add_parameter(b, name, argument) for name, argument in named]
    if as_kernel:
        graph.name, graph.is_kernel = method.name, True
        arguments.append(_work_item(b, context, method.parameters[-1]))
    with suppress(PathEnded):
        result = _parse_body(parse, method, arguments)
        b.end(ReturnNode([result] if result and graph.result is not VOID else []))
    return parse


def _add_parameter(b: Builder, name: str, known: KnownArgument) -> Node:
    index, stamp = len(b.graph.parameters), known.stamp
    b.graph.parameters[index] = Parameter(name, stamp.kind)
    if known.constant:
        return b.add(replace(known.constant))  # type: ignore[type-var]
    if stamp.type is None:
        return b.add(ParameterNode(stamp.kind, index))
    is_narrowed = stamp.exact and not stamp.type.is_leaf
    parameter = ExactParameterNode if is_narrowed else ObjectParameterNode
    return b.add(parameter(OBJECT, index, stamp.type, stamp.non_null))


def _work_item(b: Builder, context: Context, descriptor: str) -> Node:
    """Return a kernel's last argument: its id, or its element of the array of work-items."""
    if descriptor == "I":
        return b.add(WorkItemIdNode())
    stamp = descriptor_stamp(context.meta, f"[{descriptor}")._replace(non_null=True)
    items = _add_parameter(b, "items", KnownArgument(stamp))
    return b.add(LoadIndexedNode(OBJECT, items, WorkItemIdNode()))


def inline_routine(
    context: Context, graph: Graph, site: Node, routine: JavaMethod, arguments: list[Node]
) -> None:
    """Put one of our own routines, which throws nothing, in the place of a node."""
    head, tail = site.home, Block()
    tail.take_tail(site)
    b = Builder(graph, head, position=site.position)
    result = _parse_body(Parse(context, b, BYTECODES), routine, arguments)
    b.end(GotoNode(tail))
    if result is None:
        tail.remove(site)
    else:
        graph.replace(site, result)


def _parse_body(parse: Parse, method: JavaMethod, arguments: list[Node]) -> Node | None:
    substitutions, b = parse.context.substitutions, parse.builder
    method = substitutions.redirect(method)
    if plugin := substitutions.plugin(method):
        return b.add(plugin(b, *arguments))
    substitutions.check_method(method)
    return Frame(parse, method).run(arguments)
