"""Runs Java methods on the host, with no I/O.

It runs their graphs, so that bytecode has its meaning in one place.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import cache
from types import GeneratorType
from typing import Any, NoReturn

from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.interpreter.thrown import Thrown, frames_of
from graal_py.interpreter.translation import Check, FieldAccess, translate
from graal_py.java.context import HeapContext
from graal_py.java.parser import parse_method
from graal_py.meta.arithmetic import to_bits, to_float
from graal_py.meta.kinds import DOUBLE, OBJECT
from graal_py.meta.types import JavaMethod, JavaType
from graal_py.nodes import control
from graal_py.phases.canonicalizer import canonicalize
from graal_py.phases.guard_elimination import eliminate_guards
from graal_py.phases.value_numbering import number_values

MAX_STEPS = 40_000_000
MAX_DEPTH = 10_000
_HINT = "compute the data outside, and pass it as an argument"

_Activation = Generator[Any, Any, Any]  # It yields the activations of its callees.


class TrapError(CompileError):
    """The code got to something that needs the host."""


class Interpreter:
    def __init__(
        self,
        context: HeapContext,
        initialize: Callable[[JavaType], None],
        note_access: Callable[[FieldAccess], None],
    ) -> None:
        self.context = context
        self.heap = context.heap
        self.natives: dict[str, Callable[..., float]] = {}  # By `class.method`. They come first.
        self.sites: list[Node] = []  # The calls in progress.
        self.origins: dict[int, list[Node]] = {}  # The sites at which each exception was made.
        self.ready: set[JavaType] = set()  # The classes whose use need not start an initialiser.
        self.steps_left = 0
        self.function = cache(self._function)
        self.note_access = note_access  # Is told of each use of a user's static variable.
        self._initialize = initialize
        self._nesting = 0

    def call(self, method: JavaMethod, *arguments: int) -> int:
        """Run a method and return its result, or 0 if void. Raises Thrown or CompileError."""
        if not self._nesting:
            self.steps_left = MAX_STEPS
            self.origins.clear()  # A collection may have moved them.
        self._nesting += 1
        outer, typed = len(self.sites), zip(arguments, method.parameters, strict=True)
        try:
            result = self.function(method)(
                *(to_float(DOUBLE, value) if type == "D" else value for value, type in typed)
            )
            result = self._drive(result) if isinstance(result, GeneratorType) else result
            return to_bits(DOUBLE, result) if method.result == "D" else int(result)
        except BaseException:
            self.ready.clear()  # One of them may have been the class whose initialiser this was.
            raise
        finally:
            self._nesting -= 1
            del self.sites[outer:]

    def call_virtual(self, name: str, descriptor: str, receiver: int, *arguments: int) -> int:
        method = self.heap.type_of(receiver).find_method(name, descriptor)
        assert method is not None
        return self.call(method, receiver, *arguments)

    def message_of(self, exception: int) -> str | None:
        message = self.call_virtual("getMessage", "()Ljava/lang/String;", exception)
        return self.heap.text_of(message) if message else None

    def callers(self) -> list[JavaMethod]:
        """Return the callers of the running method, innermost first."""
        return [site.position.method for site in reversed(self.sites) if site.position]

    def spend(self, steps: int) -> None:
        """Count steps against the limit, for a native method that is about to take as long."""
        self.steps_left -= steps
        if self.steps_left < 0:
            self.give_up()

    def _drive(self, activation: _Activation) -> Any:
        stack: list[_Activation] = []
        result, thrown = None, None
        while True:
            try:
                callee = activation.throw(thrown) if thrown else activation.send(result)
            except StopIteration as finished:
                result, thrown = finished.value, None
                if not stack:
                    return result
                activation = stack.pop()
            except Thrown as escaping:
                if not stack:
                    raise
                activation, thrown = stack.pop(), escaping.with_traceback(None)
            else:
                if len(self.sites) > MAX_DEPTH:
                    reason = f"its calls nest more than {MAX_DEPTH} deep"
                    raise CompileError(reason, frames_of(self.sites), _HINT)
                if self.steps_left < 0:
                    self.give_up()
                stack.append(activation)
                activation, result, thrown = callee, None, None

    # The rest is for translated code.

    def _function(self, method: JavaMethod, hub: int = 0) -> Callable[..., Any]:
        """Translate a method, or with a hub, what a virtual call of it runs for that class."""
        if hub:
            if target := (type := self.heap.type_of_hub(hub)).select_method(method):
                return self.function(target)
            raise CompileError(f"{type} does not implement {method}", frames_of(self.sites), _HINT)
        if native := self.natives.get(f"{method.holder.name}.{method.name}"):
            return native
        try:
            graph, _ = parse_method(self.context, method)
        except CompileError as error:
            frames = [*error.stack_trace, *frames_of(self.sites)]
            raise TrapError(error.reason, frames, error.hint) from error
        canonicalize(graph)
        if graph.cfg().loops:
            number_values(graph)
            eliminate_guards(graph)
            canonicalize(graph)
        return translate(graph, self)

    def initialize(self, type: JavaType) -> None:
        self._initialize(type)
        self.ready.add(type)

    def new_exception(self, check: Check, *values: int) -> int:
        """Make the exception for a failed check."""
        arguments = [
            self.heap.hub_of(value) if node.kind is OBJECT else value
            for node, value in zip(check.arguments, values, strict=True)
        ]
        self.sites.append(check)
        exception = self.call(self.context.linker.exception_factory(check.reason), *arguments)
        self.sites.pop()
        return exception

    def trap(self, node: control.TrapNode) -> NoReturn:
        raise TrapError(node.message, frames_of([*self.sites, node]), node.hint or None)

    def refuse(self, node: Node, error: CompileError) -> NoReturn:
        raise type(error)(error.reason, frames_of([*self.sites, node]), error.hint) from None

    def give_up(self, *innermost: Node) -> NoReturn:
        reason = f"it has not finished after {MAX_STEPS:,} steps"
        raise CompileError(reason, frames_of([*self.sites, *innermost]), _HINT)
