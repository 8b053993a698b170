"""The instruction table gives the syntax of every HSAIL instruction that graal-py supports.

Meaning is left to the devices, each of which maps opcodes by itself so that they check one another.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

MAX_REGISTER_SLOTS = 2048  # $s registers take one slot and $d registers two.
MIN_REGISTER_SLOTS = 16  # The widest instruction needs five $s or five $d registers.
MAX_CONDITION_REGISTERS = 128
WAVESIZE = 32  # The lanes of a wavefront, on every device.


class RegisterKind(StrEnum):
    C = auto()
    S = auto()
    D = auto()


class Type(StrEnum):
    B1 = auto()
    B32 = auto()
    B64 = auto()
    U8 = auto()
    U16 = auto()
    U32 = auto()
    U64 = auto()
    S8 = auto()
    S16 = auto()
    S32 = auto()
    S64 = auto()
    F32 = auto()
    F64 = auto()

    def __init__(self, text: str) -> None:
        self.bits = int(text[1:])
        self.size = self.bits // 8
        self.is_float = text[0] == "f"
        self.is_signed = text[0] == "s"
        self.register_kind = RegisterKind({1: "c", 64: "d"}.get(self.bits, "s"))


class Segment(StrEnum):
    FLAT = auto()  # Written by leaving the segment out.
    GLOBAL = auto()
    READONLY = auto()
    KERNARG = auto()
    GROUP = auto()
    PRIVATE = auto()
    SPILL = auto()
    ARG = auto()

    @property
    def address_type(self) -> Type:
        wide = self in (Segment.FLAT, Segment.GLOBAL, Segment.READONLY, Segment.KERNARG)
        return Type.U64 if wide else Type.U32


class Comparison(StrEnum):
    """Names the relation that `cmp` tests.

    The first six are false when an operand is NaN; those ending in U are then true.
    """

    EQ = auto()
    NE = auto()
    LT = auto()
    LE = auto()
    GT = auto()
    GE = auto()
    EQU = auto()
    NEU = auto()
    LTU = auto()
    LEU = auto()
    GTU = auto()
    GEU = auto()
    NAN = auto()
    NUM = auto()


class Rounding(StrEnum):
    """Says how `cvt` turns a float into an integer. Results that are floats round to nearest."""

    ZEROI = auto()
    NEARI = auto()
    UPI = auto()
    DOWNI = auto()


class AtomicOperation(StrEnum):
    ADD = auto()
    SUB = auto()
    MIN = auto()
    MAX = auto()
    AND = auto()
    OR = auto()
    XOR = auto()
    EXCH = auto()
    CAS = auto()
    LD = auto()
    ST = auto()

    @property
    def source_count(self) -> int:
        return {AtomicOperation.LD: 0, AtomicOperation.CAS: 2}.get(self, 1)


class MemoryOrder(StrEnum):
    RLX = auto()
    SCACQ = auto()
    SCREL = auto()
    SCAR = auto()


class MemoryScope(StrEnum):
    WAVE = auto()
    WG = auto()
    AGENT = auto()
    SYSTEM = auto()


class Role(Enum):
    """Says what an operand is for, and so which type it has."""

    DEST = auto()
    SOURCE = auto()  # Of the instruction's source type if it names one, else of its type.
    SOURCE_U32 = auto()
    SOURCE_B1 = auto()
    DIMENSION = auto()
    ADDRESS = auto()
    LABEL = auto()
    LABELS = auto()


DEST, SOURCE, SOURCE_U32, SOURCE_B1, DIMENSION, ADDRESS, LABEL, LABELS = Role
UNARY = (DEST, SOURCE)
BINARY = (DEST, SOURCE, SOURCE)
TERNARY = (DEST, SOURCE, SOURCE, SOURCE)

B1, B32, B64, U32, U64 = (Type.B1,), (Type.B32,), (Type.B64,), (Type.U32,), (Type.U64,)
SIGNED = (Type.S32, Type.S64)
UNSIGNED = U32 + U64
INTEGERS = SIGNED + UNSIGNED
FLOATS = (Type.F32, Type.F64)
WORDS = B32 + B64
BITS = B1 + WORDS
STORABLE = (Type.U8, Type.S8, Type.U16, Type.S16, *INTEGERS, *FLOATS)


@dataclass(frozen=True, eq=False)
class OpcodeSpec:
    mnemonic: str
    roles: tuple[Role, ...] = ()
    types: tuple[Type, ...] = ()
    source_types: tuple[Type, ...] = ()
    required: tuple[str, ...] = ()  # Modifiers, by their field names in Instruction.
    optional: tuple[str, ...] = ()


_ATOMIC = ("atomic", "order", "scope")
_ACCESS = ("segment", "align", "vector")


class Opcode(Enum):
    """Lists the supported instructions, but for `call`, which is a statement of its own."""

    ADD = OpcodeSpec("add", BINARY, INTEGERS + FLOATS)
    SUB = OpcodeSpec("sub", BINARY, INTEGERS + FLOATS)
    MUL = OpcodeSpec("mul", BINARY, INTEGERS + FLOATS)
    DIV = OpcodeSpec("div", BINARY, INTEGERS + FLOATS)
    REM = OpcodeSpec("rem", BINARY, INTEGERS)
    MULHI = OpcodeSpec("mulhi", BINARY, INTEGERS)
    MAD = OpcodeSpec("mad", TERNARY, INTEGERS)
    MIN = OpcodeSpec("min", BINARY, INTEGERS + FLOATS)
    MAX = OpcodeSpec("max", BINARY, INTEGERS + FLOATS)
    NEG = OpcodeSpec("neg", UNARY, SIGNED + FLOATS)
    ABS = OpcodeSpec("abs", UNARY, SIGNED + FLOATS)

    AND = OpcodeSpec("and", BINARY, BITS)
    OR = OpcodeSpec("or", BINARY, BITS)
    XOR = OpcodeSpec("xor", BINARY, BITS)
    NOT = OpcodeSpec("not", UNARY, BITS)
    SHL = OpcodeSpec("shl", (DEST, SOURCE, SOURCE_U32), INTEGERS)
    SHR = OpcodeSpec("shr", (DEST, SOURCE, SOURCE_U32), INTEGERS)
    POPCOUNT = OpcodeSpec("popcount", UNARY, U32, WORDS)
    FIRSTBIT = OpcodeSpec("firstbit", UNARY, U32, INTEGERS)
    LASTBIT = OpcodeSpec("lastbit", UNARY, U32, INTEGERS)
    BITREV = OpcodeSpec("bitrev", UNARY, WORDS)

    SQRT = OpcodeSpec("sqrt", UNARY, FLOATS)
    FMA = OpcodeSpec("fma", TERNARY, FLOATS)
    COPYSIGN = OpcodeSpec("copysign", BINARY, FLOATS)
    FLOOR = OpcodeSpec("floor", UNARY, FLOATS)
    CEIL = OpcodeSpec("ceil", UNARY, FLOATS)
    RINT = OpcodeSpec("rint", UNARY, FLOATS)
    TRUNC = OpcodeSpec("trunc", UNARY, FLOATS)
    NSIN = OpcodeSpec("nsin", UNARY, (Type.F32,))
    NCOS = OpcodeSpec("ncos", UNARY, (Type.F32,))
    NEXP2 = OpcodeSpec("nexp2", UNARY, (Type.F32,))
    NLOG2 = OpcodeSpec("nlog2", UNARY, (Type.F32,))
    NRSQRT = OpcodeSpec("nrsqrt", UNARY, (Type.F32,))

    MOV = OpcodeSpec("mov", UNARY, BITS + INTEGERS + FLOATS)
    CMOV = OpcodeSpec("cmov", (DEST, SOURCE_B1, SOURCE, SOURCE), BITS)
    CMP = OpcodeSpec(
        "cmp", BINARY, B1 + INTEGERS + FLOATS, INTEGERS + FLOATS, required=("comparison",)
    )
    CVT = OpcodeSpec("cvt", UNARY, B1 + STORABLE, B1 + STORABLE, optional=("rounding", "saturate"))

    LD = OpcodeSpec("ld", (DEST, ADDRESS), STORABLE, optional=(*_ACCESS, "constant"))
    ST = OpcodeSpec("st", (SOURCE, ADDRESS), STORABLE, optional=_ACCESS)
    LDA = OpcodeSpec("lda", (DEST, ADDRESS), UNSIGNED, optional=("segment",))
    # The atomic operation decides how many sources follow the address.
    ATOMIC = OpcodeSpec("atomic", (DEST, ADDRESS), INTEGERS + WORDS, (), _ATOMIC, ("segment",))
    ATOMICNORET = OpcodeSpec("atomicnoret", (ADDRESS,), INTEGERS + WORDS, (), _ATOMIC, ("segment",))
    MEMFENCE = OpcodeSpec("memfence", required=("order", "scope"))
    BARRIER = OpcodeSpec("barrier")
    ACTIVELANEMASK = OpcodeSpec("activelanemask", UNARY, B64, B1, required=("vector",))
    ACTIVELANEPERMUTE = OpcodeSpec(
        "activelanepermute", (DEST, SOURCE, SOURCE_U32, SOURCE, SOURCE_B1), WORDS
    )

    BR = OpcodeSpec("br", (LABEL,))
    CBR = OpcodeSpec("cbr", (SOURCE, LABEL), B1)
    SBR = OpcodeSpec("sbr", (SOURCE, LABELS), UNSIGNED)
    RET = OpcodeSpec("ret")
    NOP = OpcodeSpec("nop")

    WORKITEMABSID = OpcodeSpec("workitemabsid", (DEST, DIMENSION), UNSIGNED)
    WORKITEMID = OpcodeSpec("workitemid", (DEST, DIMENSION), U32)
    WORKGROUPID = OpcodeSpec("workgroupid", (DEST, DIMENSION), U32)
    WORKGROUPSIZE = OpcodeSpec("workgroupsize", (DEST, DIMENSION), U32)
    CURRENTWORKGROUPSIZE = OpcodeSpec("currentworkgroupsize", (DEST, DIMENSION), U32)
    GRIDSIZE = OpcodeSpec("gridsize", (DEST, DIMENSION), UNSIGNED)
    GRIDGROUPS = OpcodeSpec("gridgroups", (DEST, DIMENSION), U32)
    WORKITEMFLATABSID = OpcodeSpec("workitemflatabsid", (DEST,), UNSIGNED)
    WORKITEMFLATID = OpcodeSpec("workitemflatid", (DEST,), U32)
    CURRENTWORKITEMFLATID = OpcodeSpec("currentworkitemflatid", (DEST,), U32)
    LANEID = OpcodeSpec("laneid", (DEST,), U32)
    DIM = OpcodeSpec("dim", (DEST,), U32)

    def __init__(self, spec: OpcodeSpec) -> None:
        self.spec = spec

    def __str__(self) -> str:
        return self.spec.mnemonic


TERMINATORS = (Opcode.BR, Opcode.CBR, Opcode.SBR, Opcode.RET)
# At these a work-item waits for the rest of its wavefront, and at a barrier for its work-group.
CROSS_LANE = (Opcode.ACTIVELANEMASK, Opcode.ACTIVELANEPERMUTE)
MEETINGS = (Opcode.BARRIER, *CROSS_LANE)
