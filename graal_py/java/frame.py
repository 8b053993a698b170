"""Parses one activation of a method: its control flow, checks and exception handlers."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn, TypeVar

from graal_py.classfile.model import SYNCHRONIZED, Bytecode
from graal_py.errors import CompileError
from graal_py.graph.graph import Block
from graal_py.graph.node import ControlNode, Node
from graal_py.java.blocks import BytecodeBlock
from graal_py.java.context import Context
from graal_py.java.finals import KnownFinals
from graal_py.java.state import Edge, FrameState, Merge, merge_values
from graal_py.java.world import Assumptions
from graal_py.meta.exceptions import Reason
from graal_py.meta.types import JavaMethod, JavaType, Provenance, SourcePosition
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import ImplicitExceptionNode
from graal_py.nodes.control import GuardNode, IfNode, RaiseNode, TrapNode, UnwindNode
from graal_py.nodes.logic import IsNullNode, LogicNegationNode
from graal_py.nodes.objects import CanCastNode, MonitorEnterNode
from graal_py.nodes.values import ConstantNode, ObjectConstantNode

T = TypeVar("T")
Handler = Callable[["Frame", Bytecode], None]

# Their locks must not make a kernel serial. Throwable's guards the setting of its cause, and
# BigDecimal's only keeps two threads from both extending a table.
_HARMLESS_RACES = ("java/lang/Throwable", "java/math/BigDecimal")


class PathEnded(Exception):
    """Signals that control does not get past the current bytecode."""


class RefusalError(CompileError):
    """This CompileError already has its Java position, and must not be turned into a trap."""


@dataclass
class Parse:
    """Holds the state that all the frames of one graph share."""

    context: Context
    builder: Builder
    bytecodes: dict[str, Handler]
    assumptions: Assumptions = field(default_factory=Assumptions)
    traps: list[TrapNode] = field(default_factory=list)
    finals: KnownFinals = field(default_factory=KnownFinals)
    may_unroll: bool = False
    unrolled: set[JavaMethod] = field(default_factory=set)  # They were inlined into themselves.


class Frame:
    """A frame is one activation of a method while it is parsed.

    It takes blocks in reverse postorder, so that each forward edge is in before its target.
    """

    def __init__(self, parse: Parse, method: JavaMethod, caller: Frame | None = None) -> None:
        self.parse = parse
        self.context = parse.context
        self.meta = parse.context.meta
        self.b = parse.builder
        self.method = method
        self.caller = caller
        self.depth: int = caller.depth + 1 if caller else 0
        self.position = SourcePosition(method, 0, self.b.position)
        self.nodes_before = self.b.added
        self.arguments: list[Node] = []
        self.state = FrameState([], {})
        self.block: BytecodeBlock
        self.returns: list[tuple[Block, Node | None]] = []
        self._arrivals: dict[BytecodeBlock, list[Edge]] = {}
        self._queue: list[tuple[int, BytecodeBlock]] = []
        self._loops: dict[BytecodeBlock, Merge] = {}

    def run(self, arguments: list[Node]) -> Node | None:
        """Parse the method at the builder, and leave the builder where the method has returned."""
        self.arguments, slot = arguments, 0
        for argument in arguments:
            self.state.locals[slot] = argument
            slot += argument.kind.slots
        self.b.position = self.position
        self.block = self.context.entry_block(self.method)
        if self.method.flags & SYNCHRONIZED:
            self.lock(self.mirror(self.method.holder) if self.method.is_static else arguments[0])
        self.jump(self.block)
        while self._queue:
            self._parse_block(heapq.heappop(self._queue)[1])
        self.b.position = self.position.caller
        if not self.returns:
            raise PathEnded
        self.b.block, result = merge_values(self.returns)
        return result

    def _parse_block(self, block: BytecodeBlock) -> None:
        self.block, edges = block, self._arrivals.pop(block)
        try:
            if len(edges) == 1 and block.loop_locals is None:
                self.b.block, self.state = edges[0]
            else:
                merge = self._loops[block] = Merge(edges, block.loop_locals)
                self.b.block, self.state = merge.block, merge.state
        except CompileError as error:
            raise RefusalError(error.reason, self.position.frames(), error.hint) from error
        try:
            for instruction in block.instructions:
                self._parse_instruction(instruction)
            self.jump(block.targets[-1])
        except PathEnded:
            pass

    def _parse_instruction(self, instruction: Bytecode) -> None:
        self.position = SourcePosition(self.method, instruction.bci, self.position.caller)
        self.b.position = self.position
        self.refusing(self.parse.bytecodes[instruction.mnemonic], self, instruction)

    def refusing(self, action: Callable[..., T], *arguments: object) -> T:
        """Run an action that may raise CompileError.

        The user's code is refused at once. A library's traps, as its path may never be taken.
        """
        try:
            return action(*arguments)
        except RefusalError:
            raise
        except CompileError as error:
            if self.is_user_code and self.context.compilation:
                frames = (*error.stack_trace, *self.position.frames())
                raise RefusalError(error.reason, frames, error.hint) from error
            self.b.position = self.position
            self.parse.traps.append(TrapNode(error.reason, error.hint or ""))
            self.end(self.parse.traps[-1])

    @property
    def is_user_code(self) -> bool:
        return self.method.holder.provenance is Provenance.USER

    def frames(self) -> Iterator[Frame]:
        frame: Frame | None = self
        while frame:
            yield frame
            frame = frame.caller

    def push(self, value: Node) -> None:
        self.state.push(self.b.add(value))

    def mirror(self, type: JavaType) -> Node:
        mirror = ObjectConstantNode(
            self.meta.lookup("java/lang/Class"), self.context.heap.hub(type)
        )
        return self.b.add(mirror)

    def initialize(self, type: JavaType, for_statics: bool = False) -> None:
        """Initialise a class that compiled code uses. The interpreter does so as it runs."""
        compilation = self.context.compilation
        if type.hidden:  # A live JVM cannot be asked about a lambda's class, only its interfaces.
            for parent in type.initialized_before():
                self.initialize(parent)
        match compilation and compilation.initializer.prepare(type, for_statics):
            case str(message):
                self.end(TrapNode(message, ""))
            case JavaMethod() as routine:
                self.push(self.mirror(type))
                call = Bytecode(self.position.bci, "invokestatic", routine.reference)
                self.parse.bytecodes[call.mnemonic](self, call)

    def lock(self, monitor: Node) -> None:
        if self.method.holder.name not in _HARMLESS_RACES:
            self.b.add(MonitorEnterNode(monitor))

    def end(self, terminator: ControlNode) -> NoReturn:
        self.b.end(terminator)
        raise PathEnded

    def jump(self, target: BytecodeBlock, stack: list[Node | None] | None = None) -> None:
        """Lead the builder's block to a block of this method."""
        state = self.state.keeping(target.live_locals, self.state.stack if stack is None else stack)
        if target in self._loops:
            self._loops[target].join((self.b.block, state))
            return
        if target not in self._arrivals:
            heapq.heappush(self._queue, (target.order, target))
        self._arrivals.setdefault(target, []).append((self.b.block, state))

    def branch(self, condition: Node, when_true: Callable[[], object]) -> None:
        """Let `when_true` end the path on which the condition holds, and go on with the other."""
        condition = self.b.add(condition)
        taken, rest = self.b.block, None
        if not isinstance(condition, ConstantNode):
            taken, rest = Block(), Block()
            self.b.end(IfNode(condition, taken, rest))
        elif not condition.value:
            return
        self.b.block = taken
        when_true()
        if rest is None:
            raise PathEnded
        self.b.block = rest

    def guard(self, condition: Node, reason: Reason, *arguments: Node) -> None:
        """Go on only if the condition holds."""
        is_raw = self.method.holder.name.startswith("graalpy/vm/")  # It works on raw memory.
        if is_raw or "Unchecked" in self.method.markers:
            return
        condition = self.b.add(condition)
        if isinstance(condition, ConstantNode) and condition.value:
            return
        if self.has_handlers and self._catches(type := self.meta.lookup(reason.class_name)):
            if self.context.compilation:
                self.context.compilation.world.add(type)
            exception = ImplicitExceptionNode(type, reason, list(arguments))
            self.branch(LogicNegationNode(condition), lambda: self.throw(self.b.add(exception)))
        elif isinstance(condition, ConstantNode):
            self.end(RaiseNode(reason, list(arguments)))
        else:
            self.b.add(GuardNode(condition, reason, list(arguments)))

    def null_check(self, value: Node) -> Node:
        if not value.stamp.non_null:
            self.guard(LogicNegationNode(IsNullNode(value)), Reason.NULL_POINTER)
        return value

    @property
    def has_handlers(self) -> bool:
        return any(frame.block.handlers for frame in self.frames())

    def _handlers(self) -> Iterator[tuple[Frame, JavaType, BytecodeBlock]]:
        for frame in self.frames():
            for handler, block in frame.block.handlers:
                yield frame, self.meta.lookup(handler.catch_type or "java/lang/Object"), block

    def _catches(self, type: JavaType) -> bool:
        return any(type.is_subtype_of(caught) for _, caught, _ in self._handlers())

    def throw(self, exception: Node) -> None:
        """End the builder's block by trying the handlers of this frame and of its callers."""
        try:
            for frame, caught, block in self._handlers():
                self.branch(CanCastNode(exception, caught), partial(frame.jump, block, [exception]))
            self.end(UnwindNode(exception))
        except PathEnded:
            pass
