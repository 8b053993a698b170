"""Turns a stub's control flow and its general instructions into an LLVM function."""

from __future__ import annotations

import math
from itertools import pairwise

from llvmlite import ir

from graal_py_hotspot_hsail.jvm.stubs.decoder import (
    RAX,
    RBP,
    RDX,
    RSP,
    MachineInstruction,
    Memory,
    Operand,
    Reg,
    decode_function,
    refusal,
)
from graal_py_hotspot_hsail.jvm.stubs.memory import JvmMemory
from graal_py_hotspot_hsail.jvm.stubs.state import StubState
from graal_py_hotspot_hsail.jvm.stubs.vectors import VectorLifter
from graal_py_hsail.devices.llvm.building import I1, I64, call_external

_MAX_SIZE = 16 << 10
_LONGEST_SHORTCUT = 40  # Instructions, for a special argument such as the exponent 2.
_TOP = Memory(0, Reg(RSP))
_LOGIC = {"and": "and_", "test": "and_", "or": "or_", "xor": "xor"}
_SHIFTS = {"shl": "shl", "shr": "lshr", "sar": "ashr"}


def lift_stub(memory: JvmMemory, start: int, function: ir.Function) -> None:
    """Define a function of doubles to do what the stub at an address does."""
    instructions = decode_function(memory.read(start, _MAX_SIZE), start)
    b = ir.IRBuilder(function.append_basic_block())
    jumps = (each for each in instructions.values() if each.name in ("jmp", "jcc"))
    leaders = {start, *(to for jump in jumps for to in (jump.operands[0], jump.end))}
    blocks = {at: function.append_basic_block() for at in instructions if at in leaders}
    state = StubState(b, memory)
    b.branch(blocks[start])
    lifter = _Lifter(state, blocks)
    for address, block in blocks.items():
        b.position_at_end(block)
        while not block.is_terminated:
            lifter.lift(instruction := instructions[address])
            if (address := instruction.end) in blocks and not block.is_terminated:
                b.branch(blocks[address])
    state.finish()


def lift_usual_path(memory: JvmMemory, start: int, function: ir.Function) -> None:
    """Define a function without branches. It gives NaN wherever the stub takes another path."""
    path = _usual_path(decode_function(memory.read(start, _MAX_SIZE), start), start)
    b = ir.IRBuilder(function.append_basic_block())
    lifter = _Lifter(state := StubState(b, memory), {})
    for instruction, following in pairwise(path):
        match instruction.name, instruction.operands:
            case "jcc", [_, int(condition)]:
                falls_through = following.start == instruction.end
                strays = lifter.holds(condition if falls_through else condition ^ 1)
                state.has_strayed = b.or_(state.has_strayed, strays)
            case name, _ if name != "jmp":
                lifter.lift(instruction)
    result = b.bitcast(state.low(Reg(0)), function.return_value.type)
    b.ret(b.select(state.has_strayed, result.type(math.nan), result))
    state.finish()


def _usual_path(
    instructions: dict[int, MachineInstruction], start: int
) -> list[MachineInstruction]:
    """Guess the path of most arguments, which falls through each branch but those of shortcuts."""
    path = [instructions[start]]
    while path[-1].name != "ret":
        if len(path) > len(instructions):
            raise refusal("an endless loop")
        path.append(instructions[path[-1].successors[-1]])
    for place, each in enumerate(path if len(path) <= _LONGEST_SHORTCUT else ()):
        if each.name == "jcc" and each.successors[0] > each.start:
            return path[: place + 1] + _usual_path(instructions, each.successors[0])
    return path


class _Lifter:
    def __init__(self, state: StubState, blocks: dict[int, ir.Block]) -> None:
        self._state, self._b, self._blocks = state, state.b, blocks
        self._vectors = VectorLifter(state)

    def lift(self, instruction: MachineInstruction) -> None:
        state, b, bits = self._state, self._b, instruction.bits
        match instruction.name, instruction.operands:
            case "ret", _:
                b.ret(b.bitcast(state.low(Reg(0)), b.function.return_value.type))
            case "jmp", [int(address)]:
                b.branch(self._blocks[address])
            case "jcc", [int(address), int(condition)]:
                b.cbranch(
                    self.holds(condition), self._blocks[address], self._blocks[instruction.end]
                )
            case "push", [source]:
                self._move_stack(-8)
                state.write(_TOP, state.read(source))
            case "pop", [target]:
                self._pop(target)
            case "leave", _:
                state.write(Reg(RSP), state.read(Reg(RBP)))
                self._pop(Reg(RBP))
            case "mov", [target, source]:
                state.write(target, state.read(source, bits))
            case "not", [target]:
                state.write(target, b.not_(state.read(target, bits)))
            case "neg", [target]:
                x = state.read(target, bits)
                state.write(target, self._subtract(x.type(0), x, I1(0)))
            case "mul", [source]:
                self._multiply_wide(state.read(Reg(RAX), bits), state.read(source, bits))
            case name, [target, source]:
                result = self._binary(name, state.read(target, bits), state.read(source, bits))
                if name not in ("cmp", "test"):
                    state.write(target, result)
            case _:
                self._vectors.lift(instruction)

    def _move_stack(self, distance: int) -> None:
        self._state.write(Reg(RSP), self._b.add(self._state.read(Reg(RSP)), I64(distance)))

    def _pop(self, target: Operand) -> None:
        self._state.write(target, self._state.read(_TOP))
        self._move_stack(8)

    def holds(self, condition: int) -> ir.Value:
        """Test a condition, as a jump's opcode numbers it. Its lowest bit negates it."""
        b = self._b
        overflow, carry, zero, sign = (self._state.get(flag, I1) for flag in "OCZS")
        is_less = b.xor(sign, overflow)
        tests = overflow, carry, zero, b.or_(carry, zero), sign, None, is_less, b.or_(zero, is_less)
        if (test := tests[condition >> 1]) is None:
            raise refusal("a test of parity")
        return b.not_(test) if condition & 1 else test

    def _is_negative(self, x: ir.Value) -> ir.Value:
        return self._b.icmp_signed("<", x, x.type(0))

    def _with_flags(self, result: ir.Value, carry: ir.Value, overflow: ir.Value) -> ir.Value:
        is_zero = self._b.icmp_signed("==", result, result.type(0))
        for flag, value in zip(
            "OCZS", (overflow, carry, is_zero, self._is_negative(result)), strict=True
        ):
            self._state.set(flag, value)
        return result

    def _binary(self, name: str, x: ir.Value, y: ir.Value) -> ir.Value:
        b, state = self._b, self._state
        match name:
            case "add":
                total = b.add(x, y)
                overflow = self._is_negative(b.and_(b.xor(total, x), b.xor(total, y)))
                return self._with_flags(total, b.icmp_unsigned("<", total, x), overflow)
            case "sub" | "cmp" | "sbb":
                return self._subtract(x, y, state.get("C", I1) if name == "sbb" else I1(0))
            case "imul":
                overflow = b.extract_value(b.smul_with_overflow(x, y), 1)
                return self._with_flags(b.mul(x, y), overflow, overflow)
            case "bsr":
                state.set("Z", is_zero := b.icmp_signed("==", y, y.type(0)))
                zeros = call_external(b, f"llvm.ctlz.{y.type}", y.type, y, I1(0))
                return b.select(is_zero, x, b.sub(y.type(y.type.width - 1), zeros))
            case _ if name in _LOGIC:
                return self._with_flags(getattr(b, _LOGIC[name])(x, y), I1(0), I1(0))
            case _ if name in _SHIFTS:
                return self._shift(name, x, b.and_(y, y.type(y.type.width - 1)))
        raise refusal(f"the instruction {name}")

    def _subtract(self, x: ir.Value, y: ir.Value, borrow: ir.Value) -> ir.Value:
        b = self._b
        rest = b.sub(b.sub(x, y), b.zext(borrow, x.type))
        carry = b.select(borrow, b.icmp_unsigned("<=", x, y), b.icmp_unsigned("<", x, y))
        return self._with_flags(rest, carry, self._is_negative(b.and_(b.xor(x, y), b.xor(x, rest))))

    def _shift(self, name: str, x: ir.Value, count: ir.Value) -> ir.Value:
        """Shift a value. The carry is the last bit to leave, and a count of 0 changes no flag."""
        b, state, shift = self._b, self._state, getattr(self._b, _SHIFTS[name])
        before = {flag: state.get(flag, I1) for flag in "OCZS"}
        almost = shift(x, b.and_(b.sub(count, x.type(1)), x.type(x.type.width - 1)))
        carry = self._is_negative(almost) if name == "shl" else b.trunc(almost, I1)
        result = shift(x, count)
        self._with_flags(result, carry, self._is_negative(b.xor(x, result)))
        stays = b.icmp_unsigned("==", count, x.type(0))
        for flag, old in before.items():
            state.set(flag, b.select(stays, old, state.get(flag, I1)))
        return result

    def _multiply_wide(self, x: ir.Value, y: ir.Value) -> None:
        b, state, bits = self._b, self._state, x.type.width
        product = b.mul(state.resized(x, 2 * bits), state.resized(y, 2 * bits))
        high = state.resized(b.lshr(product, product.type(bits)), bits)
        overflow = b.icmp_unsigned("!=", high, x.type(0))
        state.write(Reg(RAX), self._with_flags(b.mul(x, y), overflow, overflow))
        state.write(Reg(RDX), high)
