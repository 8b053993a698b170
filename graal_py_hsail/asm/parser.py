"""Parses HSAIL 1.0 text into a module that a device can trust to be well formed."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from graal_py_hsail.asm.instructions import (
    MAX_CONDITION_REGISTERS,
    MAX_REGISTER_SLOTS,
    STORABLE,
    TERMINATORS,
    RegisterKind,
    Role,
    Segment,
    Type,
)
from graal_py_hsail.asm.mnemonics import read_mnemonic
from graal_py_hsail.asm.module import (
    Address,
    Call,
    Function,
    Immediate,
    Instruction,
    Label,
    Labels,
    Location,
    Module,
    Operand,
    Origin,
    Pragma,
    Register,
    Variable,
    Vector,
)
from graal_py_hsail.asm.scanner import Scanner

T = TypeVar("T")

_DECLARATIONS = {f"{s}_{t}": (s, t) for s in Segment if s is not Segment.FLAT for t in STORABLE}
_REGISTERS = {
    str(register): register
    for kind, count in (
        (RegisterKind.C, MAX_CONDITION_REGISTERS),
        (RegisterKind.S, MAX_REGISTER_SLOTS),
        (RegisterKind.D, MAX_REGISTER_SLOTS // 2),
    )
    for register in (Register(kind, number) for number in range(count))
}
_MODULE_SEGMENTS = (Segment.GLOBAL, Segment.READONLY, Segment.GROUP, Segment.PRIVATE)
# Promises about a launch, and metadata: ignoring them changes no result.
_IGNORED_DIRECTIVES = frozenset(
    ("pragma", "requireddim", "maxflatworkgroupsize", "requiredgridsize",
     "requirenopartialworkgroups", "maxdynamicgroupsize")
)  # fmt: skip
_PLAIN_PRAGMA = re.compile(r'"([\w.-]+)"((?: , (?:0|[1-9]\d{0,18}))*)', re.ASCII)


def parse_module(text: str, file: str = "<hsail>") -> Module:
    """Raises CompileError, with the line and column, for bad or unsupported text."""
    return _Parser(Scanner(text, file)).module()


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self._in = scanner
        self._scope: ChainMap[str, Variable] = ChainMap()
        self._signatures: dict[str, Function] = {}
        self._first_calls: dict[str, int] = {}
        self._label_uses: dict[Label, int] = {}
        self._registers: set[Register] = set()
        self._location: Location | None = None

    def module(self) -> Module:
        self._in.expect("module")
        module = Module(self._in.name("&")[1:])
        self._in.expect(":", "1", ":", "0", ":", "$full", ":", "$large", ":")
        if not self._in.accept("$default"):
            self._in.expect("$near")
        self._in.expect(";")
        while self._in.token:
            if self._directive():
                continue
            declaration = self._in.accept("decl")
            self._in.accept("prog")
            if self._in.token in ("kernel", "function"):
                self._function(module, declaration)
            else:
                module.variables.append(self._variable("&", _MODULE_SEGMENTS))
            self._in.expect(";")
        for name, offset in self._first_calls.items():
            if name not in module.functions:
                raise self._in.error(f"&{name} is declared but never defined", offset)
        return module

    def _directive(self) -> bool:
        if self._in.accept("loc"):
            line = self._in.positive()
            if self._in.token.isdigit():
                self._in.integer()
            file = self._location.file if self._location else None
            self._location = Location(line, file if self._in.token == ";" else self._in.string())
        elif self._in.token in _IGNORED_DIRECTIVES:
            while self._in.token not in (";", ""):
                self._in.advance()
        else:
            return False
        self._in.expect(";")
        return True

    def _pragma(self) -> list[Pragma]:
        """Read a pragma's operands, and keep it if they are a string and then plain integers."""
        tokens = []
        while self._in.token not in (";", ""):
            tokens.append(self._in.advance())
        self._in.expect(";")
        found = _PLAIN_PRAGMA.fullmatch(" ".join(tokens))
        return [Pragma(found[1], tuple(map(int, found[2].split(",")[1:])))] if found else []

    def _list(self, item: Callable[[], T], brackets: str = "()") -> list[T]:
        self._in.expect(brackets[0])
        items: list[T] = []
        while not self._in.accept(brackets[1]):
            if items:
                self._in.expect(",")
            items.append(item())
        return items

    def _at_variable(self) -> bool:
        return self._in.token in _DECLARATIONS or self._in.token.startswith("align(")

    def _variable(self, sigil: str, segments: tuple[Segment, ...]) -> Variable:
        start = self._in.offset
        align = count = initializer = None
        if self._in.token in [f"align({1 << shift})" for shift in range(9)]:
            align = int(self._in.advance()[len("align(") : -1])
        segment, type = _DECLARATIONS.get(self._in.token, (None, Type.U8))
        if segment is None or segment not in segments:
            raise self._in.expected(f"a variable in the {' or '.join(segments)} segment")
        self._in.advance()
        name = self._in.name(sigil)
        if is_array := self._in.accept("["):
            count = None if self._in.token == "]" else self._in.positive()
            self._in.expect("]")
        if segment in (Segment.GLOBAL, Segment.READONLY) and self._in.accept("="):
            if is_array:
                self._in.expect(type, "[", "]")
                initializer = tuple(self._list(lambda: self._in.immediate(type)))
                count = count or len(initializer)
            else:
                initializer = (self._in.immediate(type),)
        if is_array and not 0 < (count or 0) < 1 << 31:
            raise self._in.error(f"the size of {name} is missing or out of range", start)
        if initializer is not None and len(initializer) != (count or 1):
            raise self._in.error(f"{name} needs {count} initial values", start)
        if align and align < type.size:
            raise self._in.error(f"{name} must be aligned to at least {type.size} bytes", start)
        if name in self._scope.maps[0]:
            raise self._in.error(f"{name} is declared twice", start)
        self._scope[name] = Variable(name, segment, type, count, align, initializer)
        return self._scope[name]

    def _function(self, module: Module, declaration: bool) -> None:
        start = self._in.offset
        is_kernel = self._in.advance() == "kernel"
        name = self._in.name("&")[1:]
        self._scope = self._scope.new_child()
        segments = (Segment.KERNARG if is_kernel else Segment.ARG,)
        results = [] if is_kernel else self._list(lambda: self._variable("%", segments))
        if len(results) > 1:
            raise self._in.error("a function has at most one result", start)
        parameters = self._list(lambda: self._variable("%", segments))
        function = Function(name, is_kernel, parameters, results[0] if results else None)
        earlier = self._signatures.setdefault(name, function)
        if earlier.is_kernel != is_kernel or not _fits(earlier, function.result, parameters):
            raise self._in.error(f"&{name} does not match its declaration", start)
        if not declaration:
            if module.functions.setdefault(name, function) is not function:
                raise self._in.error(f"&{name} is defined twice", start)
            self._body(function)
            if (slots := _slots(self._registers)) > MAX_REGISTER_SLOTS:
                limit = f"{slots} register slots, and HSAIL has {MAX_REGISTER_SLOTS}"
                raise self._in.error(f"&{name} takes {limit}", start)
        self._scope = self._scope.parents

    def _body(self, function: Function) -> None:
        self._in.expect("{")
        labels: set[Label] = set()
        self._label_uses, self._registers = {}, set()
        while not self._in.accept("}"):
            start, is_loc = self._in.offset, self._in.token == "loc"
            if self._in.accept("pragma"):
                function.body += self._pragma()
            elif self._directive():
                function.body += [self._location] if is_loc and self._location else []
            elif self._in.accept("requiredworkgroupsize"):
                function.required_workgroup_size = self._in.positive()
                self._in.expect(",", "1", ",", "1", ";")
            elif self._in.accept("maxflatgridsize"):
                function.max_grid_size = self._in.positive()
                self._in.expect(";")
            elif self._at_variable():
                function.variables.append(self._variable("%", (*_MODULE_SEGMENTS, Segment.SPILL)))
                self._in.expect(";")
            elif self._in.token.startswith("@"):
                label = Label(self._in.name("@")[1:])
                self._in.expect(":")
                if label in labels:
                    raise self._in.error(f"@{label.name} is defined twice", start)
                labels.add(label)
                function.body.append(label)
            else:
                function.body.append(self._call() if self._in.token == "{" else self._instruction())
        for label, offset in self._label_uses.items():
            if label not in labels:
                raise self._in.error(f"@{label.name} is not defined", offset)
        self._location = None

    def _call(self) -> Call:
        self._in.expect("{")
        self._scope = self._scope.new_child()
        before = self._argument_code("call")
        start = self._in.offset
        self._in.expect("call")
        name = self._in.name("&")[1:]
        results, arguments = self._list(self._argument), self._list(self._argument)
        self._in.expect(";")
        callee, result = self._signatures.get(name), results[0] if results else None
        if callee is None or callee.is_kernel:
            raise self._in.error(f"no function &{name} is declared before this call", start)
        if len(results) > 1 or not _fits(callee, result, arguments):
            raise self._in.error(f"the arguments do not match those of &{name}", start)
        self._first_calls.setdefault(name, start)
        origin = self._origin(start)
        after = self._argument_code("}")
        if sorted(v.name for v in results + arguments) != sorted(self._scope.maps[0]):
            raise self._in.error("a call must pass each variable of its block exactly once", start)
        self._in.expect("}")
        self._scope = self._scope.parents
        return Call(name, result, tuple(arguments), before, after, origin)

    def _argument(self) -> Variable:
        if self._in.token not in self._scope.maps[0]:
            raise self._in.expected("a variable of this argument block")
        return self._scope[self._in.advance()]

    def _argument_code(self, end: str) -> tuple[Instruction, ...]:
        code = []
        while self._in.token != end:
            start = self._in.offset
            if self._at_variable():
                self._variable("%", (Segment.ARG,))
                self._in.expect(";")
            elif not self._directive():
                code.append(self._instruction())
                if code[-1].opcode in TERMINATORS:
                    raise self._in.error("branches in an argument block are not supported", start)
        return tuple(code)

    def _origin(self, offset: int) -> Origin:
        return Origin(self._in.line(offset), self._location)

    def _instruction(self) -> Instruction:
        start = self._in.offset
        if not self._in.token[:1].isalpha():
            raise self._in.expected("an instruction")
        try:
            form, length = read_mnemonic(self._in.token)
        except ValueError as problem:
            raise self._in.error(str(problem)) from None
        self._in.advance()
        operands: list[Operand] = []
        for role in form.roles:
            if operands and role is not Role.LABELS:
                self._in.expect(",")
            operands.append(self._operand(form, role, 0 if operands else length))
        self._in.expect(";")
        return replace(form, operands=tuple(operands), origin=self._origin(start))

    def _operand(self, form: Instruction, role: Role, length: int) -> Operand:
        start = self._in.offset
        match role:
            case Role.LABEL:
                return self._label()
            case Role.LABELS:
                if labels := self._list(self._label, "[]"):
                    return Labels(tuple(labels))
                raise self._in.error("sbr needs at least one label", start)
            case Role.ADDRESS:
                return self._address(form.segment)
            case Role.DIMENSION:
                if self._in.token not in ("0", "1", "2"):
                    raise self._in.expected("a dimension: 0, 1 or 2")
                return Immediate(self._in.integer())
        if not length:
            return self._value(form.type_of(role), role)
        elements = self._list(lambda: self._value(form.type_of(role), role))
        if len(set(elements) if role is Role.DEST else elements) != length:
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

    def _address(self, segment: Segment) -> Address:
        start = self._in.offset
        self._in.expect("[")
        name = register = None
        if self._in.token[:1] in ("&", "%"):
            name = self._in.name("&%")
            if name not in self._scope or self._scope[name].segment is not segment:
                raise self._in.error(f"{name} is not a variable of the {segment} segment", start)
            self._in.expect("]")
            if not self._in.accept("["):
                return Address(name)
        elif segment in (Segment.SPILL, Segment.ARG):
            raise self._in.expected(f"a variable of the {segment} segment")
        if self._in.token.startswith("$"):
            register = self._register(segment.address_type)
        offset = self._in.integer() if not register or self._in.token in ("+", "-") else 0
        self._in.expect("]")
        return Address(name, register, offset)


def _slots(registers: set[Register]) -> int:
    """HSAIL counts up to the highest register of each kind, whether the lower are used or not."""
    widths = {RegisterKind.S: 1, RegisterKind.D: 2}
    return sum(
        width * max((r.number + 1 for r in registers if r.kind is kind), default=0)
        for kind, width in widths.items()
    )


def _fits(function: Function, result: Variable | None, arguments: list[Variable]) -> bool:
    def shapes(*variables: Variable | None) -> list[object]:
        return [variable and (variable.type, variable.count) for variable in variables]

    return shapes(function.result, *function.parameters) == shapes(result, *arguments)
