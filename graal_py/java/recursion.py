"""Inlines a method that calls itself as a loop, if no call of it follows another.

A tail call jumps to the start. One other call may first push the values that outlive it, and a
second loop then pops them and finishes each level. No objects are passed, and lanes can run it all.

Beyond a fixed depth the call is made after all, so a stack still overflows. Levels that loop are
missing from stack traces, so a back end must answer each MayLoopNode: yes only if it makes none.
"""

from __future__ import annotations

from collections.abc import Callable

from graal_py.graph.cfg import reverse_postorder
from graal_py.graph.graph import Block
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.ssa import add_definitions
from graal_py.graph.stamps import descriptor_stamp
from graal_py.java.frame import Frame
from graal_py.meta.kinds import INT, OBJECT, VOID
from graal_py.meta.types import JavaMethod, Provenance
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import DeepInvokeNode, InvokeNode, MayLoopNode
from graal_py.nodes.control import GotoNode, IfNode
from graal_py.nodes.integer import IntegerAddNode
from graal_py.nodes.logic import IntegerLessThanNode, LogicNegationNode, LogicOrNode, equals
from graal_py.nodes.objects import LoadIndexedNode, NewStackNode, StoreIndexedNode
from graal_py.nodes.values import constant

_MAX_TAIL_CALLS = 500  # No JVM's stack overflows so soon.
_MAX_PUSHES = 64
_MAX_SAVED = 6  # Values of one level.


def may_become_loop(frame: Frame, method: JavaMethod) -> bool:
    """Tell whether a method that is about to be inlined seems to call itself, in a fit place."""
    compilation, code = frame.context.compilation, method.code
    if not (compilation and compilation.world.is_open and frame.b.graph.is_kernel and code):
        return False
    if method.holder.provenance is not Provenance.USER or code.handlers or frame.has_handlers:
        return False
    called = (i.operand for i in code.instructions if i.mnemonic.startswith("invoke"))
    own = method.name, method.descriptor
    return method.name != "<init>" and any((m.name, m.descriptor) == own for m in called)


def inline_as_loop(frame: Frame, method: JavaMethod, arguments: list[Node]) -> Node | None:
    """Inline a method, and turn the calls of itself into jumps if they allow it."""
    b, before, header = frame.b, frame.b.block, Block()
    b.end(GotoNode(header))
    b.block = header
    phis = [header.insert(PhiNode(value.kind, {before: value})) for value in arguments]
    for phi, descriptor in zip(phis, method.parameters, strict=True):
        phi.stamp = descriptor_stamp(frame.meta, descriptor)
    if not method.is_static:
        phis[0].stamp = phis[0].stamp._replace(non_null=True)
    result = Frame(frame.parse, method, frame).run([*phis])
    last = b.block
    b.end(GotoNode(end := Block()))
    b.block = end
    if result and result.kind is not VOID:  # A user of it, so that it can be replaced.
        result = end.add_phi(PhiNode(result.kind, {last: result}))
    _Recursion(frame, method, before, phis).close(result)
    return result


class _Recursion:
    """Rewires the blocks of one inlined method, which end at the builder."""

    def __init__(
        self, frame: Frame, method: JavaMethod, before: Block, parameters: list[PhiNode]
    ) -> None:
        self._frame, self._graph, self._before = frame, frame.b.graph, before
        (self._header,) = before.successors
        self._end = frame.b.block
        self._nodes = [node for block in reverse_postorder(self._header) for node in block.nodes()]
        self._calls = [
            n for n in self._nodes if type(n) is InvokeNode and n.method is method and not n.catches
        ]
        self._changing = {
            index: phi
            for index, phi in enumerate(parameters)
            if any(call.arguments[index] is not phi for call in self._calls)
        }
        self._unchanged = set(parameters).difference(self._changing.values())

    def close(self, result: Node | None) -> None:
        """Make the loops, given the method's result."""
        others = [call for call in self._calls if not self._is_tail(call, result)]
        later = self._after(others[0]) if len(others) == 1 else []
        saved = self._saved_by(others[0], later) if later else []
        if (others and not later) or len(saved) > _MAX_SAVED or set(later) & set(self._calls):
            return
        calls, pushes = (self._counter() for _ in range(2))
        for call in self._calls:
            if call not in others:
                self._descend(call, calls, _MAX_TAIL_CALLS, lambda b: None)
        if others:
            self._push_and_pop(others[0], saved, pushes, result)
        for counter in (calls, pushes):
            for source in self._header.predecessors:
                counter.set_value(source, counter.values.get(source, counter))

    def _is_tail(self, call: Node, result: Node | None) -> bool:
        value, rest, seen = call, call.next, set()
        while isinstance(rest, GotoNode) and rest not in seen:
            seen.add(rest)
            phis = rest.target.phis()
            value = next((phi for phi in phis if phi.values[rest.home] is value), value)
            rest = phis[-1].next if phis else rest.target.first
        return rest is None and (call.kind is VOID or value is result)

    def _after(self, call: Node) -> list[Node]:
        """Return the nodes that may run after a call."""
        rest = call.home.nodes()
        blocks = dict.fromkeys(
            b for after in call.home.successors for b in reverse_postorder(after)
        )
        return rest[rest.index(call) + 1 :] + [node for block in blocks for node in block.nodes()]

    def _saved_by(self, call: Node, later: list[Node]) -> list[Node]:
        sites = set(later)
        earlier = set(self._nodes) - sites - self._unchanged - {call}
        used = (value for user in later for value, site in user.uses() if site in sites)
        return list(dict.fromkeys(value for value in used if value in earlier))

    def _counter(self) -> PhiNode:
        counter = self._header.add_phi(PhiNode(INT))  # While it is empty, its stamp is open.
        counter.set_value(self._before, self._frame.b.constant(INT, 0))
        return counter

    def _descend(
        self, call: InvokeNode, counter: PhiNode, limit: int, push: Callable[[Builder], object]
    ) -> Node:
        """Jump to the start in place of a call, unless too deep. Return the call that is left."""
        assert call.next is not None
        b, deep, jump, rest = Builder.at(self._graph, call), Block(), Block(), Block()
        has_room = IntegerLessThanNode(counter, constant(INT, limit))
        refusals = LogicNegationNode(MayLoopNode(call.method)), LogicNegationNode(has_room)
        must_call = b.add(LogicOrNode(*refusals))
        rest.take_tail(call.next)
        b.block.insert(IfNode(must_call, deep, jump))
        b.block, b.before = deep, None
        real = b.add(DeepInvokeNode(call.method, list(call.arguments)))
        b.end(GotoNode(rest))
        b.block = jump
        push(b)
        counter.set_value(jump, b.add(IntegerAddNode(counter, constant(INT, 1))))
        b.end(GotoNode(self._header))
        for phi in self._unchanged:
            phi.set_value(jump, phi)
        for index, phi in self._changing.items():
            phi.set_value(jump, call.arguments[index])
        self._graph.replace(call, real)
        return real

    def _push_and_pop(
        self, call: InvokeNode, saved: list[Node], depth: PhiNode, result: Node | None
    ) -> None:
        setup, meta = Builder.at(self._graph, self._before.terminator), self._frame.meta
        stacks = {}
        for value in saved:
            name = "[Ljava/lang/Object;" if value.kind is OBJECT else f"[{value.kind.letter}"
            stacks[value] = setup.add(NewStackNode(meta.lookup(name), constant(INT, _MAX_PUSHES)))

        def push(b: Builder) -> None:
            for value, stack in stacks.items():
                b.add(StoreIndexedNode(value.kind, stack, depth, value))

        real = self._descend(call, depth, _MAX_PUSHES, push)
        (rest,) = real.home.successors
        b, pop, done = self._frame.b, Block(), Block()
        b.end(IfNode(equals(depth, 0), done, pop))
        b.block = pop
        outer = b.add(IntegerAddNode(depth, constant(INT, -1)))
        popped = {v: b.add(LoadIndexedNode(v.kind, stack, outer)) for v, stack in stacks.items()}
        b.end(GotoNode(rest))
        b.block = done
        if result and real.kind is not VOID:
            popped[real] = result
        for value, restored in (popped | {depth: outer}).items():
            add_definitions(value, {pop: restored})
