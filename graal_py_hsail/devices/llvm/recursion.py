"""Translates recursion so that it does not use the machine's stack.

Only LLVM's back end, or on a GPU the driver, knows how large a native frame is, and running out of
native stack kills the process or its GPU context. A GPU also reserves that stack for every thread
it could hold, and caps it. So the functions of a cycle in the call graph do not call one another.
Each saves its live values in a frame of known size in private memory, and tells a trampoline at
which site to go on: the start of the callee, or the place after a call. `Dispatch.call_depth`
frames then fit for certain, and one more sets the launch's overflow flag and ends the work-item.

LLVM folds a small cycle into its trampoline. A large one stays in pieces, which compile far faster.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py_hsail.asm.module import Function, Variable
from graal_py_hsail.devices.llvm.building import I32, VOID, displace, variable_type
from graal_py_hsail.devices.llvm.layout import LINK_OFFSETS, VALUE_SIZES, Key
from graal_py_hsail.devices.llvm.scalar import ScalarFunction
from graal_py_hsail.devices.llvm.steps import abandon_if
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.ssa.form import Step, Value

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.translation import Translation

# Where to go on: a site, with the `stack_top` and the `frames_left` that hold there. Site 0 leaves
# the cycle, and is also what an abandoned function returns.
_JUMP = ir.LiteralStructType([I32, I32, I32])
_OUTSIDE = I32(0)

_Link = tuple[ir.Value, ir.Value]  # The site to return to, and the caller's `stack_top`.


class Cycle:
    """A cycle is a set of functions that call one another, with their trampoline."""

    def __init__(self, translation: Translation, names: list[str]) -> None:
        self._trampoline = translation.declare(f"cycle.{names[0]}", VOID, [I32])
        self._trampoline.attributes.add("noinline")
        self._site_count = 0
        functions = translation.module.functions
        self.members = {name: _Member(translation, functions[name], self) for name in names}
        for member in self.members.values():
            member.translate()
        self._define_trampoline()

    def new_site(self) -> ir.Value:
        self._site_count += 1
        return I32(self._site_count)

    def _define_trampoline(self) -> None:
        *hidden, first_site = self._trampoline.args
        item = WorkItem(*hidden)
        entry, loop, end = (self._trampoline.append_basic_block() for _ in range(3))
        ir.IRBuilder(entry).branch(loop)
        ir.IRBuilder(end).ret_void()
        b = ir.IRBuilder(loop)
        site, top, frames_left = state = [b.phi(I32) for _ in range(3)]
        for phi, value in zip(state, (first_site, item.stack_top, item.frames_left), strict=True):
            phi.add_incoming(value, entry)
        switch = b.switch(site, end)
        item = item._replace(stack_top=top, frames_left=frames_left)
        for member in self.members.values():
            b.position_at_end(self._trampoline.append_basic_block())
            for number in member.sites:
                switch.add_case(number, b.block)
            jump = b.call(member.llvm, [*item, site])
            for index, phi in enumerate(state):
                phi.add_incoming(b.extract_value(jump, index), b.block)
            b.branch(loop)

    def define_entry(self, function: Function, llvm: ir.Function) -> None:
        """Give a member the same signature as any other function, for callers outside."""
        b = ir.IRBuilder(llvm.append_basic_block())
        count = len(WorkItem._fields)
        item, member = WorkItem(*llvm.args[:count]), self.members[function.name]
        abandon_if(b, b.icmp_unsigned("==", item.frames_left, I32(0)), item)
        frame = displace(b, item.private, item.stack_top)
        member.fill_frame(b, frame, (_OUTSIDE, item.stack_top), llvm.args[count:])
        b.call(self._trampoline, [*item, member.sites[0]])
        if function.result:
            b.ret(member.load_result(b, frame))
        else:
            b.ret_void()


class _Member(ScalarFunction):
    """Emits a function of a cycle, which runs from a site to the next recursive call or return.

    At each site `stack_top` is the start of this function's frame, which `frames_left` includes.
    """

    def __init__(self, translation: Translation, function: Function, cycle: Cycle) -> None:
        llvm = translation.declare(f"member.{function.name}", _JUMP, [I32])
        translation.limit_inlining(function, llvm)
        b = ir.IRBuilder(llvm.append_basic_block())
        super().__init__(translation, function, llvm)
        self._cycle = cycle
        self._frame = translation.layout.frames[function.name]
        self._base = displace(b, self.work_item.private, self.work_item.stack_top)
        self._resume = b.switch(llvm.args[-1], self.b.block)
        self.sites = [cycle.new_site()]

    def fill_frame(
        self, b: ir.IRBuilder, frame: ir.Value, link: _Link, arguments: Sequence[ir.Value]
    ) -> None:
        for offset, value in zip(LINK_OFFSETS, link, strict=True):
            b.store(value, displace(b, frame, offset))
        for parameter, value in zip(self.function.parameters, arguments, strict=True):
            b.store(value, self._slot(b, frame, parameter), parameter.alignment)

    def load_result(self, b: ir.IRBuilder, frame: ir.Value) -> ir.Value | None:
        if (result := self.function.result) is None:
            return None
        slot = self._slot(b, frame, result)
        return b.load(slot, align=result.alignment, typ=variable_type(result))

    def enter(self) -> Sequence[ir.Value]:
        """Load the parameters from the frame, which the caller has filled."""
        in_memory = self.code.has_arguments_in_memory
        return [] if in_memory else [*map(self.load_variable, self.function.parameters)]

    def leave(self, value: ir.Value | None) -> None:
        b, item = self.b, self.work_item
        if value and self.function.result:
            self.store_variable(self.function.result, value)
        site, top = (b.load(displace(b, self._base, offset), typ=I32) for offset in LINK_OFFSETS)
        self._jump(site, top, b.add(item.frames_left, I32(1)))

    def call(self, step: Step, callee: str, arguments: list[ir.Value]) -> ir.Value:
        if (member := self._cycle.members.get(callee)) is None:
            return super().call(step, callee, arguments)
        return self._suspend(step, member, arguments)

    def _suspend(self, step: Step, callee: _Member, arguments: list[ir.Value]) -> ir.Value:
        """Jump to a callee in the cycle, and add the site at which it returns."""
        b = self.b
        item = self.work_item_of_callee()
        abandon_if(b, b.icmp_unsigned("==", item.frames_left, I32(0)), item)
        for old, _, slot, size in self._kept_slots(step):
            b.store(self.values[old], slot, size)
        self.sites.append(self._cycle.new_site())
        link = self.sites[-1], self.work_item.stack_top
        callee.fill_frame(b, displace(b, self._base, self._frame.size), link, arguments)
        self._jump(callee.sites[0], item.stack_top, item.frames_left)

        b.position_at_end(self.llvm.append_basic_block("resume"))
        self._resume.add_case(self.sites[-1], b.block)
        for old, new, slot, size in self._kept_slots(step):
            self.values[new] = b.load(slot, align=size, typ=self.values[old].type)
        return callee.load_result(b, displace(b, self._base, self._frame.size))

    def work_item_of_callee(self) -> WorkItem:
        b, item = self.b, self.work_item
        return item._replace(
            stack_top=b.add(item.stack_top, I32(self._frame.size)),
            frames_left=b.sub(item.frames_left, I32(1)),
        )

    def private_offset(self, key: Key) -> ir.Value | None:
        if (offset := self._frame.variables.offsets.get(key)) is None:
            return super().private_offset(key)
        return self.b.add(self.work_item.stack_top, I32(offset))

    def _jump(self, *state: ir.Value) -> None:
        jump = _JUMP(None)
        for index, value in enumerate(state):
            jump = self.b.insert_value(jump, value, index)
        self.b.ret(jump)

    def _slot(self, b: ir.IRBuilder, frame: ir.Value, variable: Variable) -> ir.Value:
        return displace(b, frame, self._frame.variables.offsets[self.function.name, variable.name])

    def _kept_slots(self, step: Step) -> Iterator[tuple[Value, Value, ir.Value, int]]:
        """Yield each kept value and its successor, with their slot and its size, widest first."""
        offset = self._frame.kept_start
        for old, new in sorted(step.kept, key=lambda pair: -VALUE_SIZES[pair[0].kind]):
            size = VALUE_SIZES[old.kind]
            yield old, new, displace(self.b, self._base, offset), size
            offset += size
