"""The interpreter. It runs graphs, so bytecode has its meaning in one place, and it has no I/O."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Generator

from graal_py.errors import CompileError, StackFrame
from graal_py.graph.node import Node
from graal_py.interpreter.code import Code, Run
from graal_py.java.context import Context
from graal_py.java.parser import parse_method
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaMethod, JavaType
from graal_py.nodes import calls, control
from graal_py.phases.canonicalizer import canonicalize

MAX_STEPS = 40_000_000
MAX_DEPTH = 10_000

_Call = tuple[Node, JavaMethod, list[int]]
_Activation = Generator[_Call, int, int]


class Thrown(Exception):
    """A Java exception left the method that the interpreter was asked to run."""

    def __init__(self, exception: int, frames: list[StackFrame]) -> None:
        self.exception = exception
        self.frames = frames


class TrapError(CompileError):
    """The code got to something that needs the host."""


class Interpreter:
    """Each activation is a generator that yields its calls, so Java's stack is not Python's."""

    def __init__(self, context: Context, initialize: Callable[[JavaType], None]) -> None:
        self.context = context
        self.heap = context.heap
        self.natives: dict[str, Callable[..., int]] = {}  # By `class.method`; they take precedence.
        self._initialize = initialize
        self._code: dict[JavaMethod, Code] = {}
        self._sites: list[Node] = []  # The calls in progress.
        self._steps = 0
        self._nesting = 0

    def call(self, method: JavaMethod, *arguments: int) -> int:
        """Raises Thrown, or CompileError. A void method gives 0."""
        self._steps *= self._nesting > 0
        self._nesting += 1
        outer = len(self._sites)
        try:
            return self._drive(self._activation(method, list(arguments)))
        finally:
            self._nesting -= 1
            del self._sites[outer:]

    def call_virtual(self, name: str, descriptor: str, receiver: int, *arguments: int) -> int:
        method = self.heap.type_of(receiver).find_method(name, descriptor)
        assert method is not None
        return self.call(method, receiver, *arguments)

    def message_of(self, exception: int) -> str | None:
        message = self.call_virtual("getMessage", "()Ljava/lang/String;", exception)
        return self.heap.text_of(message) if message else None

    def _drive(self, first: _Activation) -> int:
        stack = [first]
        outcome: int | Thrown | None = None
        while True:
            try:
                if isinstance(outcome, Thrown):
                    site, method, arguments = stack[-1].throw(outcome.with_traceback(None))
                else:
                    site, method, arguments = stack[-1].send(outcome)  # type: ignore[arg-type]
            except StopIteration as finished:
                outcome = finished.value
            except Thrown as thrown:
                outcome = thrown
            else:
                if len(self._sites) > MAX_DEPTH:
                    raise self._error(site, f"its calls nest more than {MAX_DEPTH} deep")
                self._sites.append(site)
                stack.append(self._activation(method, arguments))
                outcome = None
                continue
            stack.pop()
            if not stack:
                if isinstance(outcome, Thrown):
                    raise outcome
                return outcome or 0
            self._sites.pop()

    def _activation(self, method: JavaMethod, arguments: list[int]) -> _Activation:
        if native := self.natives.get(f"{method.holder.name}.{method.name}"):
            return native(*arguments)
        code = self._code_of(method)
        values = code.template.copy()
        for slot, index in code.parameters:
            values[slot] = arguments[index]
        run: Run | None = code.entry
        pending: Thrown | None = None
        caught: dict[int, Thrown] = {}
        while True:
            assert run is not None and run.node is not None
            try:
                for step in run.steps:
                    step(values)
            except CompileError as error:  # The heap is full.
                raise error.__class__(error.reason, self.frames(run.node), error.hint) from None
            node, inputs = run.node, run.inputs
            self._steps += len(run.steps) + 1
            way: int | None = 0  # Which successor to go to; None to stay in the block.
            match node:
                case control.GuardNode() if values[inputs[0]]:
                    run = run.next
                    continue
                case control.IfNode():
                    way = 1 - values[inputs[0]]
                case control.GotoNode():
                    pass
                case control.IntegerSwitchNode(keys=keys):
                    way = bisect_left(keys, key := values[inputs[0]])
                    way = way if way < len(keys) and keys[way] == key else -1
                case control.ReturnNode():
                    return values[inputs[0]] if inputs else 0
                case calls.InvokeNode():
                    operands = [values[index] for index in inputs]
                    try:
                        result = yield node, self._target(node, operands), operands
                        values[code.slots[node]] = result
                    except Thrown as thrown:
                        if not node.catches:
                            raise
                        pending = thrown
                    way = None
                case control.GuardNode() | control.RaiseNode() | calls.ImplicitExceptionNode():
                    operands = [values[code.slots[value]] for value in node.arguments]
                    exception = yield self._creation(node, node.reason, node.arguments, operands)
                    if not isinstance(node, calls.ImplicitExceptionNode):
                        raise Thrown(exception, self.frames(node))
                    values[code.slots[node]], way = exception, None
                case calls.ExceptionPendingNode():
                    values[code.slots[node]], way = int(pending is not None), None
                case calls.ExceptionObjectNode():
                    assert pending is not None
                    values[code.slots[node]], way = pending.exception, None
                    caught, pending = {pending.exception: pending}, None
                case control.UnwindNode():
                    exception = values[inputs[0]]
                    raise caught.get(exception) or Thrown(exception, self.frames(node))
                case control.TrapNode(message, hint):
                    raise TrapError(message, self.frames(node), hint or None)
                case _:
                    assert run.needs is not None
                    self._initialize(run.needs)
                    way = None
            if self._steps > MAX_STEPS:
                raise self._error(node, f"it has not finished after {MAX_STEPS:,} steps")
            if way is None:
                run = run.next
                continue
            edge = code.edges[node][way]
            run = edge.target
            if edge.phis:
                for slot, value in zip(edge.phis, [values[i] for i in edge.values], strict=False):
                    values[slot] = value

    def _code_of(self, method: JavaMethod) -> Code:
        if method not in self._code:
            try:
                graph, _ = parse_method(self.context, method)
            except CompileError as error:
                frames = [*error.stack_trace, *self.frames(None)]
                raise TrapError(error.reason, frames, error.hint) from error
            canonicalize(graph)
            self._code[method] = Code(graph, self.heap)
        return self._code[method]

    def _target(self, invoke: calls.InvokeNode, operands: list[int]) -> JavaMethod:
        method = invoke.method
        if isinstance(invoke, calls.VirtualInvokeNode):
            if target := self.heap.type_of(operands[0]).select_method(method):
                return target
            raise self._error(
                invoke, f"{self.heap.type_of(operands[0])} does not implement {method}"
            )
        if method.is_static and not method.holder.is_system:
            self._initialize(method.holder)
        return method

    def _creation(self, site: Node, reason: Reason, nodes: list[Node], values: list[int]) -> _Call:
        """The call that makes the object for a failed check."""
        arguments = [
            self.heap.hub_of(value) if node.kind is OBJECT else value
            for node, value in zip(nodes, values, strict=True)
        ]
        return site, self.context.linker.exception_factory(reason), arguments

    def callers(self) -> list[JavaMethod]:
        """Of the running method, innermost first."""
        return [site.position.method for site in reversed(self._sites) if site.position]

    def frames(self, node: Node | None) -> list[StackFrame]:
        """The Java stack at a node of the running method."""
        sites = [node, *reversed(self._sites)]
        return [f for site in sites if site and site.position for f in site.position.frames()]

    def _error(self, node: Node, problem: str) -> CompileError:
        hint = "compute the data outside, and pass it as an argument"
        return CompileError(problem, self.frames(node), hint)
