"""Translates a method's graph to a Python function, which is far faster than a walk over it.

Python has no goto, so `at` holds the number of the next block. The blocks stand in loop order, each
under a test of `at`, and a loop's are inside a `while`:

    def method(v0):
        at = 0
        if at == 0: ...
        while 1 <= at <= 2:
            if at == 1: ...
            if at == 2: ...

A function that makes calls is a generator. If its callee is one too, it yields that to the
interpreter, so Java's stack is not Python's.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import GeneratorType
from typing import TYPE_CHECKING, Any

from graal_py.errors import CompileError
from graal_py.graph.cfg import Loop
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import ControlNode, Node, PhiNode
from graal_py.interpreter.expressions import Expressions
from graal_py.interpreter.thrown import Thrown
from graal_py.meta.types import JavaField, JavaType, SourcePosition
from graal_py.nodes import calls, control, objects
from graal_py.nodes.values import ConstantNode, ParameterNode

if TYPE_CHECKING:
    from graal_py.interpreter.interpreter import Interpreter

_MAX_NESTING = 12  # Python allows 20 levels. An inner loop can go round by way of an outer one.
_MAX_IN_A_ROW = 8  # Of tests of `at`. More are searched as a tree.
_MayFillHeap = objects.Allocating | objects.HubNode
Check = control.GuardNode | control.RaiseNode | calls.ImplicitExceptionNode
FieldAccess = objects.LoadFieldNode | objects.StoreFieldNode
_Part = Block | Loop[Block]


def translate(graph: Graph, interpreter: Interpreter) -> Callable[..., Any]:
    translation = _Translation(graph, interpreter)
    namespace = translation.expressions.globals
    namespace |= {"Thrown": Thrown, "CompileError": CompileError, "Generator": GeneratorType}
    namespace |= {"vm": interpreter, "sites": interpreter.sites, "ready": interpreter.ready}
    exec("\n".join(translation.function()), namespace)
    method = namespace["method"]
    assert callable(method)
    return method


def _indent(lines: Iterable[str]) -> Iterator[str]:
    return (f" {line}" for line in lines)


class _Translation:
    def __init__(self, graph: Graph, interpreter: Interpreter) -> None:
        self._graph, self._cfg, self._interpreter = graph, graph.cfg(), interpreter
        self._numbers = {block: number for number, block in enumerate(self._cfg.loop_order)}
        self.expressions = Expressions(interpreter.heap)
        self._name, self._refer_to = self.expressions.name, self.expressions.refer_to

    def function(self) -> Iterator[str]:
        assert self._graph.method is not None
        position = SourcePosition(self._graph.method, 0)
        for node in self._graph.nodes(Node):  # A jump has none, but may be where a limit is met.
            position = node.position = node.position or position
        used = {node.index: self._name(node) for node in self._graph.nodes(ParameterNode)}
        parameters = (used.get(index, f"unused{index}") for index in self._graph.parameters)
        yield f"def method({', '.join(parameters)}):"
        yield " at, pending = 0, None"
        yield from _indent(self._sequence(self._parts(self._cfg.loop_order, None)))

    def _parts(self, blocks: Iterable[Block], outer: Loop[Block] | None) -> list[_Part]:
        """Return the blocks and the loops that lie directly in `outer`."""
        parts: dict[_Part, None] = {}
        for block in sorted(blocks, key=self._numbers.__getitem__):
            part: _Part = block
            loop = self._cfg.innermost_loop.get(block)
            while loop and loop is not outer:
                part, loop = loop if loop.depth <= _MAX_NESTING else part, loop.parent
            parts[part] = None
        return list(parts)

    def _first(self, part: _Part) -> int:
        return self._numbers[part if isinstance(part, Block) else part.header]

    def _sequence(self, parts: list[_Part]) -> Iterator[str]:
        if len(parts) > _MAX_IN_A_ROW:
            middle = len(parts) // 2
            yield f"if at < {self._first(parts[middle])}:"
            yield from _indent(self._sequence(parts[:middle]))
            yield f"if at >= {self._first(parts[middle])}:"
            yield from _indent(self._sequence(parts[middle:]))
            return
        for part in parts:
            first = self._first(part)
            if isinstance(part, Block):
                yield f"if at == {first}:"
                yield from _indent(self._block(part))
            else:
                yield f"while {first} <= at < {first + len(part.blocks)}:"
                yield f" if vm.steps_left < 0: vm.give_up({self._refer_to(part.header.last)})"
                yield from _indent(self._sequence(self._parts(part.blocks, part)))

    def _block(self, block: Block) -> Iterator[str]:
        nodes = [n for n in block.body() if not isinstance(n, ConstantNode | ParameterNode)]
        yield f"vm.steps_left -= {len(nodes) + 1}"
        asked: set[JavaType] = set()
        for node in nodes:
            if (needed := _class_needed(node)) and needed not in asked:
                asked.add(needed)
                type = self._refer_to(needed)
                yield f"if {type} not in ready: vm.initialize({type})"
            if isinstance(node, FieldAccess) and self._is_foreign_variable(node.field):
                yield f"vm.note_access({self._refer_to(node)})"
            yield from self._statement(node)
        yield from self._exit(block.terminator)

    def _is_foreign_variable(self, field: JavaField) -> bool:
        """Tell whether a field is a user's static variable, used outside its initialiser."""
        is_variable = field.is_static and not (field.is_final or field.holder.is_system)
        return is_variable and self._graph.method is not field.holder.initializer

    def _statement(self, node: Node) -> Iterator[str]:
        result = self._name(node)
        match node:
            case control.GuardNode(condition):
                yield f"if not {self._name(condition)}: {self._raise(node)}"
            case calls.InvokeNode(catches=False):
                yield from self._call(node)
            case calls.InvokeNode():
                yield from ("depth = len(sites)", "try:", *_indent(self._call(node)))
                yield from ("except Thrown as thrown:", " pending = thrown", " del sites[depth:]")
            case calls.ImplicitExceptionNode():
                yield f"{result} = {self._new_exception(node)}"
            case calls.ExceptionPendingNode():
                yield f"{result} = pending"
            case calls.ExceptionObjectNode():
                yield f"{result}, pending = pending.exception, None"
            case _ if isinstance(node, _MayFillHeap):
                yield f"try: {result} = {self.expressions.of(node)}"
                yield f"except CompileError as error: vm.refuse({self._refer_to(node)}, error)"
                if isinstance(node, objects.NewInstanceNode) and _is_throwable(node.type):
                    yield f"vm.origins[{result}] = [*sites, {self._refer_to(node)}]"
            case _:
                yield f"{result} = {self.expressions.of(node)}"

    def _call(self, invoke: calls.InvokeNode) -> Iterator[str]:
        result, arguments = self._name(invoke), [*map(self._name, invoke.arguments)]
        callee = f"vm.function({self._refer_to(invoke.method)}"
        if isinstance(invoke, calls.VirtualInvokeNode):
            callee += f", {self._refer_to(self._interpreter.heap.hub_of)}({arguments[0]})"
        yield f"sites.append({self._refer_to(invoke)})"
        yield f"{result} = {callee})({', '.join(arguments)})"
        yield f"if type({result}) is Generator: {result} = yield {result}"
        yield "sites.pop()"

    def _new_exception(self, check: Check) -> str:
        arguments = [self._refer_to(check), *map(self._name, check.arguments)]
        return f"vm.new_exception({', '.join(arguments)})"

    def _raise(self, check: Check) -> str:
        return f"raise Thrown({self._new_exception(check)}, [*sites, {self._refer_to(check)}])"

    def _exit(self, node: ControlNode) -> Iterator[str]:
        match node:
            case control.GotoNode(target):
                yield self._jump(node.home, target)
            case control.IfNode(condition, if_true, if_false):
                yield f"if {self._name(condition)}: {self._jump(node.home, if_true)}"
                yield f"else: {self._jump(node.home, if_false)}"
            case control.IntegerSwitchNode(value, keys, targets):
                choose = partial(_choose, keys, [self._numbers[target] for target in targets])
                yield f"at = {self._refer_to(choose)}({self._name(value)})"
                for target in filter(Block.phis, dict.fromkeys(targets)):
                    yield f"if at == {self._numbers[target]}: {self._jump(node.home, target)}"
            case control.ReturnNode(values):
                yield f"return {self._name(values[0]) if values else 0}"
            case control.RaiseNode():
                yield self._raise(node)
            case control.UnwindNode(exception):
                name, here = self._name(exception), f"[*sites, {self._refer_to(node)}]"
                yield f"raise Thrown({name}, vm.origins.get({name}) or {here})"
            case _:
                yield f"vm.trap({self._refer_to(node)})"

    def _jump(self, source: Block, target: Block) -> str:
        phis: list[PhiNode] = target.phis()
        values = [str(self._numbers[target]), *(self._name(phi.values[source]) for phi in phis)]
        return f"{', '.join(['at', *map(self._name, phis)])} = {', '.join(values)}"


def _choose(keys: tuple[int, ...], targets: list[int], key: int) -> int:
    index = bisect_left(keys, key)
    return targets[index if keys[index : index + 1] == (key,) else -1]


def _is_throwable(type: JavaType) -> bool:
    return type.is_subtype_of(type.meta.lookup("java/lang/Throwable"))


def _class_needed(node: Node) -> JavaType | None:
    match node:
        case objects.LoadFieldNode(field=f) | objects.StoreFieldNode(field=f) if f.is_static:
            return f.holder
        case objects.NewInstanceNode(type) if not type.is_system:
            return type
        case calls.InvokeNode(method) if method.is_static and not method.holder.is_system:
            return method.holder
    return None
