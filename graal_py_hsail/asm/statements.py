"""Parses the body of a kernel or a function: its directives, instructions and calls."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache, partial
from typing import NamedTuple

from graal_py.errors import CompileError
from graal_py_hsail.asm.declarations import MODULE_SEGMENTS, Declarations, fits
from graal_py_hsail.asm.instructions import (
    MAX_CONDITION_REGISTERS,
    MAX_REGISTER_SLOTS,
    TERMINATORS,
    Opcode,
    RegisterKind,
    Role,
    Segment,
    Type,
)
from graal_py_hsail.asm.mnemonics import UnsupportedMnemonicError, read_mnemonic
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Function,
    Immediate,
    Instruction,
    Label,
    Labels,
    Location,
    Operand,
    Origin,
    Pragma,
    Register,
    Variable,
    Vector,
)
from graal_py_hsail.asm.scanner import Scanner

_REGISTERS = {
    str(register): register
    for kind, count in (
        (RegisterKind.C, MAX_CONDITION_REGISTERS),
        (RegisterKind.S, MAX_REGISTER_SLOTS),
        (RegisterKind.D, MAX_REGISTER_SLOTS // 2),
    )
    for register in (Register(kind, number) for number in range(count))
}
# Promises about a launch, each with the number of its operands and their least value.
_CONTROL_DIRECTIVES = {
    "maxdynamicgroupsize": (1, 0),
    "maxflatgridsize": (1, 1),
    "maxflatworkgroupsize": (1, 1),
    "requireddim": (1, 1),
    "requiredgridsize": (3, 1),
    "requiredworkgroupsize": (3, 1),
    "requirenopartialworkgroups": (0, 0),
}


class _Template(NamedTuple):
    """Holds what a mnemonic tells of an instruction, worked out once for all that have it."""

    form: Instruction
    length: int  # That of its vector, or 0.
    operands: list[tuple[Role, Type | None]]  # A label has no type.
    make: Callable[..., Instruction]  # Takes the operands and the origin, by name.


@lru_cache(maxsize=4096)
def _template(mnemonic: str) -> _Template:
    form, length = read_mnemonic(mnemonic)
    operands = [
        (r, None if r in (Role.LABEL, Role.LABELS) else form.type_of(r)) for r in form.roles
    ]
    given = {f.name: value for f in fields(form) if (value := getattr(form, f.name)) != f.default}
    return _Template(form, length, operands, partial(Instruction, **given))


class StatementParser:
    """Reads the bodies of a module's functions, and the annotations that may stand anywhere."""

    def __init__(self, scanner: Scanner, declarations: Declarations) -> None:
        self._in = scanner
        self._declared = declarations
        self.first_calls: dict[str, int] = {}  # The offset of the first call of each function.
        self._function: Function | None = None
        self._label_uses: dict[Label, int] = {}
        self._registers: set[Register] = set()
        self._location: Location | None = None

    def annotations(self) -> list[Location | Pragma]:
        """Read the comments, `loc` and `pragma` directives that precede a statement."""
        found: list[Location | Pragma] = []
        while True:
            self._in.skip_comments()
            if self._in.token == "loc":
                found.append(self._loc())
            elif self._in.token == "pragma":
                found += self._pragma()
            else:
                return found
            self._in.expect(";")

    def _loc(self) -> Location:
        self._in.advance()
        line = self._in.positive()
        if self._in.token[:1].isdigit():
            self._in.positive()
        file = self._location.file if self._location else None
        self._location = Location(line, file if self._in.token == ";" else self._in.string())
        return self._location

    def _pragma(self) -> list[Pragma]:
        """Read a pragma, and keep it if its operands are a string and then unsigned integers."""
        self._in.advance()
        name, values = self._pragma_operand(), []
        while self._in.accept(","):
            values.append(self._pragma_operand())
        numbers = tuple(value for value in values if isinstance(value, int))
        is_plain = len(numbers) == len(values)
        return [Pragma(name, numbers)] if isinstance(name, str) and is_plain else []

    def _pragma_operand(self) -> str | int | None:
        token = self._in.token
        if token.startswith('"'):
            return self._in.string()
        if token.startswith(("&", "%")):
            if not self._declared.has(token):
                raise self._in.error(f"{token} is not declared")
            self._in.advance()
        elif self._function and token.startswith("@"):
            self._label()
        elif self._function and token in _REGISTERS:
            self._registers.add(_REGISTERS[self._in.advance()])
        else:
            return self._in.any_number()
        return None

    def body(self, function: Function) -> None:
        """Read a body into `function`: control directives, then variables, and then code."""
        self._function, self._label_uses, self._registers = function, {}, set()
        labels: set[Label] = set()
        body = function.body
        self._in.expect("{")
        body += self.annotations()
        while self._in.token in _CONTROL_DIRECTIVES:
            self._control_directive(function)
            body += self.annotations()
        while self._declared.at_variable():
            segments = (*MODULE_SEGMENTS, Segment.SPILL)
            function.variables.append(self._declared.variable("%", segments))
            self._in.expect(";")
            body += self.annotations()
        while (token := self._in.token) != "}":
            if token.startswith("@"):
                start, label = self._in.offset, Label(self._in.name("@")[1:])
                self._in.expect(":")
                if label in labels:
                    raise self._in.error(f"{token} is defined twice", start)
                labels.add(label)
                body.append(label)
            else:
                body.append(self._call() if token == "{" else self._instruction())
            body += self.annotations()
        self._in.advance()
        for label, offset in self._label_uses.items():
            if label not in labels:
                raise self._in.error(f"@{label.name} is not defined", offset)
        self._function = self._location = None

    @property
    def register_slots(self) -> int:
        """Count the slots that the last body takes.

        HSAIL counts up to each kind's highest register.
        """
        widths = {RegisterKind.S: 1, RegisterKind.D: 2}
        return sum(
            width * max((r.number + 1 for r in self._registers if r.kind is kind), default=0)
            for kind, width in widths.items()
        )

    def _control_directive(self, function: Function) -> None:
        start, name = self._in.offset, self._in.advance()
        count, least = _CONTROL_DIRECTIVES[name]
        values: list[int] = []
        for _ in range(count):
            if values:
                self._in.expect(",")
            values.append(self._in.positive() if least else self._in.natural())
        if name == "requireddim" and values[0] > 3:
            raise self._in.error("a grid has at most 3 dimensions", start)
        if name == "maxflatgridsize":
            function.max_grid_size = values[0]
        if name == "requiredworkgroupsize":
            function.required_workgroup_size = tuple(values)
        self._in.expect(";")

    def _call(self) -> Call:
        self._in.expect("{")
        with self._declared.inner_scope() as own:
            self.annotations()
            while self._declared.at_variable():
                self._declared.variable("%", (Segment.ARG,))
                self._in.expect(";")
                self.annotations()
            before = self._argument_code("call")
            start = self._in.offset
            self._in.expect("call")
            name = self._in.name("&")[1:]
            results, arguments = self._arguments(own), self._arguments(own)
            self._in.expect(";")
            callee, result = self._declared.functions.get(name), results[0] if results else None
            if callee is None or callee.is_kernel:
                raise self._in.error(f"no function &{name} is declared before this call", start)
            if len(results) > 1 or not fits(callee, result, arguments):
                raise self._in.error(f"the arguments do not match those of &{name}", start)
            self.first_calls.setdefault(name, start)
            origin = self._origin(start)
            self.annotations()
            after = self._argument_code("}")
        if sorted(v.name for v in results + arguments) != sorted(own):
            raise self._in.error("a call must pass each variable of its block exactly once", start)
        self._in.expect("}")
        return Call(name, result, tuple(arguments), before, after, origin)

    def _arguments(self, own: dict[str, Variable]) -> list[Variable]:
        """Read a call's list of variables. HSAILasm does not insist on its commas."""
        self._in.expect("(")
        variables = []
        while not self._in.accept(")"):
            if self._in.token not in own:
                raise self._in.expected("a variable of this argument block")
            variables.append(own[self._in.advance()])
            self._in.accept(",")
        return variables

    def _argument_code(self, end: str) -> tuple[Instruction, ...]:
        code = []
        while self._in.token != end:
            start = self._in.offset
            if self._in.token.startswith("@"):
                raise self._in.unsupported("labels in an argument block")
            code.append(self._instruction())
            if code[-1].opcode in TERMINATORS:
                raise self._in.unsupported("branches in an argument block", start)
            self.annotations()
        return tuple(code)

    def _origin(self, offset: int) -> Origin:
        return Origin(self._in.line(offset), self._location)

    def _instruction(self) -> Instruction:
        start = self._in.offset
        try:
            form, length, wanted, make = _template(self._in.token)
        except ValueError as problem:
            raise self._no_instruction(problem) from None
        self._in.advance()
        operands: list[Operand] = []
        for role, type in wanted:
            if operands and role is not Role.LABELS:
                self._in.expect(",")
            if role is Role.ADDRESS:
                operands.append(self._address(form, length))
            elif length and not operands:
                operands.append(self._vector(type, role, length))
            else:
                operands.append(self._operand(type, role))
        self._in.expect(";")
        return make(operands=tuple(operands), origin=self._origin(start))

    def _no_instruction(self, problem: ValueError) -> CompileError:
        token = self._in.token
        if token in _CONTROL_DIRECTIVES:
            return self._in.error(f"{token} must come before a body's variables and code")
        if self._declared.at_variable():
            return self._in.error("variables must be declared before labels and instructions")
        if token == "call":
            return self._in.error("a call needs an argument block of its own")
        if not token[:1].isalpha():
            return self._in.expected("an instruction")
        if isinstance(problem, UnsupportedMnemonicError):
            return self._in.unsupported(str(problem))
        return self._in.error(f"{token} is not valid: {problem}")

    def _operand(self, type: Type | None, role: Role) -> Operand:
        start = self._in.offset
        if type is None:
            if role is Role.LABEL:
                return self._label()
            if labels := self._in.items(self._label, "[]"):
                return Labels(tuple(labels))
            raise self._in.error("sbr needs at least one label", start)
        if role is not Role.DIMENSION:
            return self._value(type, role)
        if (dimension := self._in.immediate(type)).bits > 2:
            raise self._in.error("expected a dimension: 0, 1 or 2", start)
        return dimension

    def _vector(self, type: Type | None, role: Role, length: int) -> Vector:
        assert type is not None
        start, elements = self._in.offset, self._in.items(lambda: self._value(type, role))
        if len(elements) != length or (role is Role.DEST and len(set(elements)) != length):
            raise self._in.error(f"expected {length} elements, distinct if written", start)
        return Vector(tuple(elements))

    def _label(self) -> Label:
        offset, label = self._in.offset, Label(self._in.name("@")[1:])
        self._label_uses.setdefault(label, offset)
        return label

    def _value(self, type: Type, role: Role) -> Register | Immediate:
        if role is Role.DEST or self._in.token.startswith("$"):
            return self._register(type)
        return self._in.immediate(type)

    def _register(self, type: Type) -> Register:
        register = _REGISTERS.get(self._in.token)
        if register is None or register.kind is not type.register_kind:
            raise self._in.expected(f"a ${type.register_kind} register")
        self._in.advance()
        self._registers.add(register)
        return register

    def _address(self, form: Instruction, length: int) -> Address:
        start, segment = self._in.offset, form.segment
        self._in.expect("[")
        variable = register = None
        offset = 0
        if self._in.token[:1] in ("&", "%"):
            variable = self._declared.variables.get(name := self._in.name("&%"))
            if variable is None or variable.segment is not segment:
                raise self._in.error(f"{name} is not a variable of the {segment} segment", start)
            self._in.expect("]")
        elif segment in (Segment.SPILL, Segment.ARG):
            raise self._in.expected(f"a variable of the {segment} segment")
        if variable is None or self._in.accept("["):
            if self._in.token.startswith("$"):
                register = self._register(segment.address_type)
            offset = self._in.integer() if not register or self._in.token in ("+", "-") else 0
            self._in.expect("]")
        if variable is None:
            return Address(None, register, offset)
        if problem := self._misuse(variable, form, None if register else offset, length):
            raise self._in.error(problem, start)
        return Address(variable.name, register, offset)

    def _misuse(
        self, variable: Variable, form: Instruction, offset: int | None, length: int
    ) -> str | None:
        """Say what is wrong with an access to a variable. `offset` is None unless constant."""
        assert self._function and form.type
        if variable.segment is Segment.ARG:
            if form.opcode is Opcode.LD and variable is self._function.result:
                return f"{variable.name} is the function's result, and cannot be read"
            if form.opcode is Opcode.ST and any(variable is p for p in self._function.parameters):
                return f"{variable.name} is a parameter, and cannot be written"
        if offset is None or form.opcode is Opcode.LDA or variable.segment is Segment.KERNARG:
            return None
        start = offset % (1 << variable.segment.address_type.bits)
        if start + form.type.size * (length or 1) > variable.size:
            return f"the access is outside the {variable.size} bytes of {variable.name}"
        return None
