"""Represents an HSAIL module as objects.

Names are held without their `&`, `%` or `@`, unless noted.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from graal_py_hsail.asm.instructions import (
    MEETINGS,
    AtomicOperation,
    Comparison,
    MemoryOrder,
    MemoryScope,
    Opcode,
    RegisterKind,
    Role,
    Rounding,
    Segment,
    Type,
)


class Register(NamedTuple):
    kind: RegisterKind
    number: int

    def __str__(self) -> str:
        return f"${self.kind}{self.number}"


@dataclass(frozen=True, slots=True)
class Immediate:
    """Holds a constant, as the unsigned bits of its operand's type."""

    bits: int


@dataclass(frozen=True, slots=True)
class Address:
    """An address is written `[variable][register + offset]`.

    The variable's name keeps its `&` or `%`.
    """

    variable: str | None = None
    register: Register | None = None
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Vector:
    """Holds the elements of `ld_v4` and its like."""

    elements: tuple[Register | Immediate, ...]


@dataclass(frozen=True, slots=True)
class Label:
    """A label marks a place as a statement, and names one as an operand."""

    name: str


@dataclass(frozen=True, slots=True)
class Labels:
    labels: tuple[Label, ...]


Operand = Register | Immediate | Address | Vector | Label | Labels


@dataclass(frozen=True, slots=True)
class Location:
    """A `loc` directive says where the code that follows came from."""

    line: int
    file: str | None = None


@dataclass(frozen=True, slots=True)
class Origin:
    """Says where the parser found a statement, for a device's reports."""

    line: int
    source: Location | None

    def __str__(self) -> str:
        if self.source is None:
            return f"HSAIL line {self.line}"
        return f"HSAIL line {self.line}, {self.source.file or 'source'}:{self.source.line}"


@dataclass(frozen=True, slots=True)
class Instruction:
    opcode: Opcode
    type: Type | None = None
    operands: tuple[Operand, ...] = ()
    source_type: Type | None = None
    comparison: Comparison | None = None
    atomic: AtomicOperation | None = None
    segment: Segment = Segment.FLAT
    order: MemoryOrder | None = None
    scope: MemoryScope | None = None
    align: int = 1
    constant: bool = False  # Of a load: nothing changes that memory while the kernel runs.
    rounding: Rounding | None = None
    saturate: bool = False
    origin: Origin | None = field(default=None, compare=False)

    @property
    def roles(self) -> tuple[Role, ...]:
        roles = self.opcode.spec.roles
        return roles + (Role.SOURCE,) * self.atomic.source_count if self.atomic else roles

    def type_of(self, role: Role) -> Type:
        """Return the type of an operand's register or constant."""
        match role:
            case Role.SOURCE_U32 | Role.DIMENSION:
                return Type.U32
            case Role.SOURCE_B1:
                return Type.B1
            case Role.ADDRESS:
                return self.segment.address_type
            case Role.SOURCE if self.source_type:
                return self.source_type
        assert self.type is not None
        return self.type

    @property
    def written(self) -> list[Register]:
        roles = self.opcode.spec.roles
        return _registers(self.operands[:1]) if roles and roles[0] is Role.DEST else []

    @property
    def read(self) -> list[Register]:
        roles = self.opcode.spec.roles
        return _registers(self.operands[1:] if roles and roles[0] is Role.DEST else self.operands)


def _registers(operands: tuple[Operand, ...]) -> list[Register]:
    found: list[Register] = []
    for operand in operands:
        if isinstance(operand, Register):
            found.append(operand)
        elif isinstance(operand, Vector):
            found += _registers(operand.elements)
        elif isinstance(operand, Address) and operand.register:
            found.append(operand.register)
    return found


@dataclass(frozen=True, slots=True)
class Comment:
    text: str


@dataclass(frozen=True, slots=True)
class Pragma:
    """A `pragma` has a string and integers. It may guide a device, but it changes no result."""

    name: str
    values: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Variable:
    """Declares a variable or parameter.

    Its name keeps its `&` or `%`; `count` is None for a scalar.
    """

    name: str
    segment: Segment
    type: Type
    count: int | None = None
    align: int | None = None
    initializer: tuple[Immediate, ...] | None = None

    @property
    def size(self) -> int:
        return self.type.size * (self.count or 1)

    @property
    def alignment(self) -> int:
        return self.align or self.type.size


def in_segments(variables: Iterable[Variable], *segments: Segment) -> list[Variable]:
    return [variable for variable in variables if variable.segment in segments]


@dataclass(frozen=True, slots=True)
class Call:
    """Represents a call with its argument block. `before` and `after` are straight-line code."""

    callee: str
    result: Variable | None
    arguments: tuple[Variable, ...]
    before: tuple[Instruction, ...]
    after: tuple[Instruction, ...]
    origin: Origin | None = field(default=None, compare=False)


Statement = Instruction | Call | Label | Location | Comment | Pragma


@dataclass
class Function:
    """Represents a kernel or a function.

    Its variables are in any segment but `arg` and `kernarg`.
    """

    name: str
    is_kernel: bool
    parameters: list[Variable]
    result: Variable | None = None
    variables: list[Variable] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    required_workgroup_size: tuple[int, ...] | None = None  # In all three dimensions.
    max_grid_size: int | None = None
    comments: list[str] = field(default_factory=list, compare=False)

    @property
    def is_of_doubles(self) -> bool:
        """Tell whether the result and all the parameters are doubles, as an import's must be."""
        variables = self.result, *self.parameters
        return all(v and v.type is Type.F64 and v.count is None for v in variables)

    @property
    def callees(self) -> list[str]:
        return list(dict.fromkeys(s.callee for s in self.body if isinstance(s, Call)))

    @property
    def meetings(self) -> set[Opcode]:
        """Give the function's instructions at which a work-item waits for others."""
        parts = (s.before + s.after if isinstance(s, Call) else (s,) for s in self.body)
        opcodes = (s.opcode for part in parts for s in part if isinstance(s, Instruction))
        return {opcode for opcode in opcodes if opcode in MEETINGS}


@dataclass
class Module:
    """Represents an HSAIL module of the full profile and large model, rounding to nearest."""

    name: str
    variables: list[Variable] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list, compare=False)
    # C functions with no body here and no effect, which whoever links the CPU's code provides.
    imports: dict[str, Function] = field(default_factory=dict)


class Namespace:
    """Turns any text into identifiers that HSAIL accepts, and never gives one out twice."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}

    def claim(self, text: str) -> str:
        stem = re.sub(r"^(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_.]", "_", text))
        stem = re.sub(r"^__hsa", "_hsa", stem)  # A reserved prefix.
        name = stem
        while name in self._taken:
            self._taken[stem] += 1
            name = f"{stem}_{self._taken[stem]}"
        self._taken[name] = 1
        return name
