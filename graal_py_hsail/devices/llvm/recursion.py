"""Recursion without the machine's stack.

Only LLVM's back end, or on a GPU the driver, knows how large a native frame is, and running out of
native stack kills the process or its GPU context. A GPU also reserves that stack for every thread
it could hold, and caps it. So each cycle of the call graph becomes one LLVM function, in which a
call saves the live registers in a frame of known size in private memory and jumps, and a return
jumps back through a switch. `Dispatch.call_depth` frames then fit for certain, and one more sets
the launch's overflow flag and ends the work-item.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from llvmlite import ir

from graal_py_hsail.asm.module import Call, Function, Register, Variable
from graal_py_hsail.devices.flow import Block
from graal_py_hsail.devices.llvm.body import Body, abandon_if
from graal_py_hsail.devices.llvm.layout import REGISTER_SIZES, RETURN_SITE_SIZE, Key
from graal_py_hsail.devices.llvm.target import WorkItem
from graal_py_hsail.devices.llvm.values import I32, VOID, displace, variable_type

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.translation import Translation

_FROM_OUTSIDE = I32(0)  # The return site of the cycle's first frame.


class Cycle:
    """Functions that call one another. Its last parameter says which of them to start in."""

    def __init__(self, translation: Translation, names: list[str]) -> None:
        self.layout = translation.layout
        self.llvm = translation.declare(f"cycle.{names[0]}", VOID, [I32])
        self.llvm.attributes.add("noinline")
        *hidden, first = self.llvm.args
        self.work_item = WorkItem(*hidden)
        b = ir.IRBuilder(self.llvm.append_basic_block())
        self.top, self.frames_left = b.alloca(I32), b.alloca(I32)
        b.store(self.work_item.stack_top, self.top)
        b.store(self.work_item.frames_left, self.frames_left)
        self.exit = self.llvm.append_basic_block("exit")
        ir.IRBuilder(self.exit).ret_void()

        functions = translation.module.functions
        self.members = {name: _Member(translation, functions[name], self) for name in names}
        self._numbers = {name: I32(number) for number, name in enumerate(names)}
        switch = b.switch(first, self.exit)
        for name, member in self.members.items():
            switch.add_case(self._numbers[name], member.start)
        for member in self.members.values():
            member.translate()

    def define_entry(self, function: Function, llvm: ir.Function) -> None:
        """Give a member the same signature as any other function, for callers outside."""
        b = ir.IRBuilder(llvm.append_basic_block())
        count = len(WorkItem._fields)
        item, member = WorkItem(*llvm.args[:count]), self.members[function.name]
        abandon_if(b, b.icmp_unsigned("==", item.frames_left, I32(0)), item)
        frame = displace(b, item.private, item.stack_top)
        member.fill_frame(b, frame, _FROM_OUTSIDE, llvm.args[count:])
        b.call(self.llvm, [*item, self._numbers[function.name]])
        if function.result:
            b.ret(member.load_result(b, frame))
        else:
            b.ret_void()


class _Member(Body):
    """While it runs, the cycle's `top` is the start of its frame, which `frames_left` includes."""

    def __init__(self, translation: Translation, function: Function, cycle: Cycle) -> None:
        super().__init__(translation, function, cycle.llvm)
        self._cycle = cycle
        self._frame = cycle.layout.frames[function.name]
        b = ir.IRBuilder(cycle.llvm.append_basic_block("return"))
        site = b.load(self._frame_pointer(b), align=RETURN_SITE_SIZE, typ=I32)
        self._return = b.switch(site, cycle.exit)

    def fill_frame(
        self, b: ir.IRBuilder, frame: ir.Value, site: ir.Value, arguments: list[ir.Value]
    ) -> None:
        b.store(site, frame, RETURN_SITE_SIZE)
        for parameter, value in zip(self.function.parameters, arguments, strict=True):
            b.store(value, self._slot(b, frame, parameter), parameter.alignment)

    def load_result(self, b: ir.IRBuilder, frame: ir.Value) -> ir.Value | None:
        if (result := self.function.result) is None:
            return None
        slot = self._slot(b, frame, result)
        return b.load(slot, align=result.alignment, typ=variable_type(result))

    def enter(self) -> None:
        """The caller has filled the frame."""

    def leave(self) -> None:
        self.b.branch(self._return.parent)

    def call(self, call: Call, arguments: list[ir.Value], place: tuple[Block, int]) -> ir.Value:
        b, cycle = self.b, self._cycle
        if (callee := cycle.members.get(call.callee)) is None:
            return super().call(call, arguments, place)
        abandon_if(b, b.icmp_unsigned("==", b.load(cycle.frames_left), I32(1)), cycle.work_item)
        for register, slot, size in self._save_slots(place):
            b.store(self.values[register], slot, size)
        self._move(+1)
        site = I32(len(callee._return.cases) + 1)
        callee.fill_frame(b, self._frame_pointer(b), site, arguments)
        b.branch(callee.start)

        b.position_at_end(self.llvm.append_basic_block("resume"))
        callee._return.add_case(site, b.block)
        result = callee.load_result(b, self._frame_pointer(b))
        self._move(-1)
        self.values = {
            register: b.load(slot, align=size, typ=self.values[register].type)
            for register, slot, size in self._save_slots(place)
        }
        return result

    def work_item_of_callee(self) -> WorkItem:
        b, cycle = self.b, self._cycle
        return cycle.work_item._replace(
            stack_top=b.add(b.load(cycle.top), I32(self._frame.size)),
            frames_left=b.sub(b.load(cycle.frames_left), I32(1)),
        )

    def private_offset(self, key: Key) -> ir.Value | None:
        if (offset := self._frame.variables.offsets.get(key)) is None:
            return super().private_offset(key)
        return self.b.add(self.b.load(self._cycle.top), I32(offset))

    def _move(self, frames: int) -> None:
        b, cycle = self.b, self._cycle
        b.store(b.add(b.load(cycle.top), I32(frames * self._frame.size)), cycle.top)
        b.store(b.sub(b.load(cycle.frames_left), I32(frames)), cycle.frames_left)

    def _frame_pointer(self, b: ir.IRBuilder) -> ir.Value:
        return displace(b, self._cycle.work_item.private, b.load(self._cycle.top))

    def _slot(self, b: ir.IRBuilder, frame: ir.Value, variable: Variable) -> ir.Value:
        return displace(b, frame, self._frame.variables.offsets[self.function.name, variable.name])

    def _save_slots(self, place: tuple[Block, int]) -> Iterator[tuple[Register, ir.Value, int]]:
        frame, offset = self._frame_pointer(self.b), self._frame.saved_start
        for register in self._frame.saved[place]:
            size = REGISTER_SIZES[register.kind]
            yield register, displace(self.b, frame, offset), size
            offset += size
