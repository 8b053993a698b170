"""Decodes the x86-64 instructions that HotSpot's math stubs use, and refuses all others."""

from __future__ import annotations

from typing import NamedTuple

from graal_py.errors import CompileError

RAX, RCX, RDX, RSP, RBP = 0, 1, 2, 4, 5

_ARITHMETIC = "add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"
_SHIFTS = {4: "shl", 5: "shr", 7: "sar"}
_UNARY = {2: "not", 3: "neg", 4: "mul"}
_PREFIXES = 0, 0x66, 0xF3, 0xF2  # In the order in which VEX numbers them.
# The vector instructions, by their prefix and the byte after 0F.
_VECTOR = {
    0: {0x53: "rcpps"},
    0x66: {
        0x14: "unpcklpd",
        0x15: "unpckhpd",
        0x28: "movdqu",
        0x2E: "ucomisd",
        0x54: "pand",
        0x55: "pandn",
        0x56: "por",
        0x57: "pxor",
        0x58: "addpd",
        0x59: "mulpd",
        0x5C: "subpd",
        0x6E: "movd",
        0x70: "pshufd",
        0x7E: "movd_out",
        0xC4: "pinsrw",
        0xC5: "pextrw",
        0xD4: "paddq",
        0xD6: "movq_out",
        0xDB: "pand",
        0xE6: "cvttpd2dq",
        0xEB: "por",
        0xEF: "pxor",
        0xF3: "psllq",
        0xFA: "psubd",
        0xFE: "paddd",
    },
    0xF3: {0x59: "mulss", 0x6F: "movdqu", 0x7E: "movq", 0xE6: "cvtdq2pd"},
    0xF2: {
        0x10: "movsd",
        0x11: "movsd_out",
        0x12: "movddup",
        0x2A: "cvtsi2sd",
        0x2C: "cvttsd2si",
        0x2D: "cvtsd2si",
        0x51: "sqrtsd",
        0x58: "addsd",
        0x59: "mulsd",
        0x5C: "subsd",
        0x5E: "divsd",
    },
}
_VECTOR_SHIFTS = {(0x72, 2): "psrld", (0x72, 4): "psrad", (0x73, 2): "psrlq", (0x73, 6): "psllq"}
_WITH_BYTE = "pshufd", "pinsrw", "pextrw"


class Reg(NamedTuple):
    """It is a general or a vector register, as its instruction implies."""

    number: int


class Memory(NamedTuple):
    """Without registers, the displacement is the address."""

    displacement: int
    base: Reg | None = None
    scaled: Reg | None = None
    scale: int = 1


Operand = Reg | Memory | int


class MachineInstruction(NamedTuple):
    """A vector instruction's operands are its target, its two sources and perhaps a byte.

    A jump's are its address and perhaps a condition. `bits` is the width of a general register.
    """

    name: str
    bits: int
    operands: tuple[Operand, ...]
    start: int
    end: int

    @property
    def successors(self) -> list[int]:
        """Give the addresses that may come next, with that of the following instruction last."""
        jumps = self.operands[:1] if self.name in ("jmp", "jcc") else ()
        falls = [] if self.name in ("jmp", "ret") else [self.end]
        return [*(to for to in jumps if isinstance(to, int)), *falls]


def refusal(what: str) -> CompileError:
    reason = f"a GPU cannot match the last bits of this JVM's Math, whose code has {what}"
    return CompileError(reason, hint="call StrictMath")


def decode_function(code: bytes, start: int) -> dict[int, MachineInstruction]:
    """Return the instructions that the first leads to, by address. The code lies at `start`."""
    found: dict[int, MachineInstruction] = {}
    pending = [start]
    for address in pending:
        if address not in found:
            found[address] = instruction = _Decoder(code, start, address).decode()
            pending += reversed(instruction.successors)
    return found


class _Decoder:
    """Decodes one instruction."""

    def __init__(self, code: bytes, start: int, address: int) -> None:
        self._code, self._start, self._at = code, start, address
        self._rex = 0  # Its bits are W, R, X and B.
        self._relative: Memory | None = None  # It counts from the instruction's end.

    def decode(self) -> MachineInstruction:
        start, prefix, opcode = self._at, 0, self._byte()
        if opcode in _PREFIXES[1:]:
            prefix, opcode = opcode, self._byte()
        if opcode >> 4 == 4:
            self._rex, opcode = opcode & 15, self._byte()
        if opcode in (0xC4, 0xC5):
            prefix, (name, *operands) = 0, self._vex(opcode)
        elif opcode == 0x0F:
            prefix, (name, *operands) = 0, self._escaped(prefix, self._byte())
        else:
            name, *operands = self._general(opcode)
        if prefix and (prefix, opcode) != (0x66, 0x8B):
            raise refusal("an unknown prefix")
        bits = 64 if self._rex & 8 else 16 if prefix else 8 if opcode == 0xA8 else 32
        if relative := self._relative:
            absolute = Memory(self._at + relative.displacement)
            operands = [absolute if operand is relative else operand for operand in operands]
        return MachineInstruction(name, bits, tuple(operands), start, self._at)

    def _number(self, size: int) -> int:
        offset, self._at = self._at - self._start, self._at + size
        if not 0 <= offset <= len(self._code) - size:
            raise refusal("a distant jump")
        return int.from_bytes(self._code[offset : offset + size], "little", signed=True)

    def _byte(self) -> int:
        return self._number(1) & 0xFF

    def _register(self, low_bits: int, rex_bit: int) -> Reg:
        return Reg(low_bits & 7 | 8 * bool(self._rex & rex_bit))

    def _pair(self) -> tuple[Reg, Reg | Memory]:
        """Read a ModRM byte and what belongs to it."""
        mode, fields = divmod(self._byte(), 64)
        register, base, index, scale = self._register(fields >> 3, 4), fields & 7, None, 1
        if mode == 3:
            return register, self._register(base, 1)
        if (mode, base) == (0, RBP):
            self._relative = Memory(self._number(4))
            return register, self._relative
        if base == RSP:
            power, fields = divmod(self._byte(), 64)
            base, index, scale = fields & 7, self._register(fields >> 3, 2), 1 << power
            if (mode, base) == (0, RBP):
                raise refusal("an absolute address")
        displacement = self._number((0, 1, 4)[mode])
        index = None if index == Reg(RSP) else index
        return register, Memory(displacement, self._register(base, 1), index, scale)

    def _target(self, size: int) -> int:
        return self._number(size) + self._at

    def _general(self, opcode: int) -> tuple[str, *tuple[Operand, ...]]:
        arithmetic = _ARITHMETIC[opcode >> 3] if opcode < 0x40 else None
        if name := arithmetic or {0x85: "test", 0x89: "mov", 0x8B: "mov"}.get(opcode):
            if arithmetic and opcode & 7 == 5:
                return name, Reg(RAX), self._number(4)
            if opcode & 7 in (1, 3, 5):
                register, other = self._pair()
                return (name, register, other) if opcode & 2 else (name, other, register)
        if opcode in (0x81, 0x83, 0xC1, 0xC7, 0xD1, 0xD3, 0xF7):
            return self._extended(opcode, *self._pair())
        match opcode:
            case _ if 0x50 <= opcode < 0x60:
                return "push" if opcode < 0x58 else "pop", self._register(opcode, 1)
            case _ if 0x70 <= opcode < 0x80:
                return "jcc", self._target(1), opcode & 15
            case _ if 0xB8 <= opcode < 0xC0:
                return "mov", self._register(opcode, 1), self._number(8 if self._rex & 8 else 4)
            case 0xA8 | 0xA9:
                return "test", Reg(RAX), self._number(4 if opcode & 1 else 1)
            case 0xE9 | 0xEB:
                return "jmp", self._target(1 if opcode & 2 else 4)
            case 0xC3 | 0xC9:
                return ("ret" if opcode == 0xC3 else "leave",)
        raise refusal(f"the opcode {opcode:02X}")

    def _extended(
        self, opcode: int, extension: Reg, operand: Operand
    ) -> tuple[str, *tuple[Operand, ...]]:
        """Decode an instruction whose ModRM byte holds more of its opcode."""
        match opcode, extension.number:
            case 0x81 | 0x83, number if number < len(_ARITHMETIC):
                return _ARITHMETIC[number], operand, self._number(1 if opcode & 2 else 4)
            case 0xC7 | 0xF7, 0:
                return "mov" if opcode == 0xC7 else "test", operand, self._number(4)
            case 0xF7, number if number in _UNARY:
                return _UNARY[number], operand
            case 0xC1 | 0xD1 | 0xD3, number if number in _SHIFTS:
                count = self._byte() if opcode == 0xC1 else 1 if opcode == 0xD1 else Reg(RCX)
                return _SHIFTS[number], operand, count
        raise refusal(f"the opcode {opcode:02X} /{extension.number}")

    def _escaped(self, prefix: int, opcode: int) -> tuple[str, *tuple[Operand, ...]]:
        if not prefix and opcode >> 4 == 8:
            return "jcc", self._target(4), opcode & 15
        if not prefix and opcode in (0xAF, 0xBD):
            return "imul" if opcode == 0xAF else "bsr", *self._pair()
        return self._vector(prefix, opcode, None)

    def _vex(self, opcode: int) -> tuple[str, *tuple[Operand, ...]]:
        first = self._byte()
        last = self._byte() if opcode == 0xC4 else first & 0x7F
        if last & 4 or (opcode == 0xC4 and first & 31 != 1):
            raise refusal("an unknown kind of vector instruction")
        self._rex = ~first >> 5 & (7 if opcode == 0xC4 else 4) | last >> 4 & 8
        return self._vector(_PREFIXES[last & 3], self._byte(), Reg(~last >> 3 & 15))

    def _vector(
        self, prefix: int, opcode: int, third: Reg | None
    ) -> tuple[str, *tuple[Operand, ...]]:
        """Decode what follows the opcode. Without VEX's third register, a source is the target."""
        register, other = self._pair()
        if prefix == 0x66 and (shift := _VECTOR_SHIFTS.get((opcode, register.number))):
            return shift, third or other, other, self._byte()
        if (name := _VECTOR[prefix].get(opcode)) is None:
            raise refusal(f"the opcode {prefix:02X} 0F {opcode:02X}")
        if name in _WITH_BYTE:
            return name, register, third or register, other, self._byte()
        return name, register, third or register, other
