"""Translates an HSAIL module to scalar LLVM functions, each of which runs for one work-item.

A device adds its own entry points to `Translation.llvm`, and has them `call` kernels or functions.
"""

from __future__ import annotations

from collections.abc import Container, Sequence

from llvmlite import ir

from graal_py_hsail.asm.module import Function
from graal_py_hsail.devices.llvm.building import (
    I8,
    VOID,
    add_attribute,
    call_external,
    variable_type,
)
from graal_py_hsail.devices.llvm.layout import Key, ModuleLayout, initial_bytes
from graal_py_hsail.devices.llvm.line_table import LineTable
from graal_py_hsail.devices.llvm.recursion import Cycle
from graal_py_hsail.devices.llvm.scalar import ScalarFunction
from graal_py_hsail.devices.llvm.target import LLVMTarget, WorkItem
from graal_py_hsail.devices.ssa.form import SSAFunction
from graal_py_hsail.devices.ssa.reciprocal_root import refine_roots

_PREFIX = "hsail."  # Keeps the module's names apart from those of LLVM and of the C library.
# Without it, LLVM deletes a path that accesses address zero, where the access should fault.
_NULL_IS_AN_ADDRESS = "null_pointer_is_valid"

# Most of a large module is library code that seldom runs. Inlining it makes functions that take
# many times longer to compile. Both sizes are in statements, and kernels do not count.
_LARGE_MODULE = 3000
_TINY_FUNCTION = 25


class Translation:
    """Builds an LLVM module from the HSAIL functions that are called, each at most once."""

    def __init__(self, layout: ModuleLayout, target: LLVMTarget, with_lines: bool = False) -> None:
        self.module = layout.module
        self.layout = layout
        self.target = target
        self.llvm = ir.Module(context=ir.Context())
        self.lines = LineTable(self.llvm) if with_lines else None
        bodies = [f.body for f in self.module.functions.values() if not f.is_kernel]
        self.is_large = sum(map(len, bodies)) > _LARGE_MODULE
        self.vectorizes = False  # If so, addresses and divisions take forms that LLVM can widen.
        self.twinned: Container[str] = ()  # The imports that have a `twin_name` too.
        self._functions: dict[str, ir.Function] = {}
        self._undefined: list[str] = []
        self._cycles: dict[str, Cycle] = {}
        self._readonly: dict[Key, ir.Value] = {}

    def call(
        self, b: ir.IRBuilder, name: str, work_item: WorkItem, arguments: Sequence[ir.Value]
    ) -> ir.Value:
        """Call a kernel or a function. Arguments and result are of their `variable_type`.

        If the callee is in `layout.calls.reaches_cycle`, its result means nothing once
        `work_item.overflowed` is set.
        """
        if imported := self.module.imports.get(name):
            return _call_import(b, imported, arguments)
        if name not in self._functions:
            function = self.module.functions[name]
            result = variable_type(function.result) if function.result else VOID
            parameters = [variable_type(parameter) for parameter in function.parameters]
            self._functions[name] = self.declare(f"code.{name}", result, parameters)
            self.limit_inlining(function, self._functions[name])
            self._undefined.append(name)
        add_attribute(b.function, _NULL_IS_AN_ADDRESS)  # LLVM inlines only between like functions.
        return b.call(self._functions[name], [*work_item, *arguments])

    def code(self, name: str) -> SSAFunction:
        """Give a function's SSA form, with the rewrites that the target asks for."""
        code = self.layout.code(name)
        return refine_roots(code) if self.target.refines_roots else code

    def finish(self) -> ir.Module:
        """Translate whatever has been called, and all that it calls."""
        while self._undefined:
            name = self._undefined.pop()
            function, llvm = self.module.functions[name], self._functions[name]
            if names := self.layout.calls.cycles.get(name):
                if names[0] not in self._cycles:
                    self._cycles[names[0]] = Cycle(self, names)
                self._cycles[names[0]].define_entry(function, llvm)
            else:
                ScalarFunction(self, function, llvm).translate()
        if self.lines:
            self.lines.complete()
        return self.llvm

    def declare(self, name: str, result: ir.Type, parameters: Sequence[ir.Type]) -> ir.Function:
        """Declare an internal function that takes a WorkItem before its parameters."""
        signature = ir.FunctionType(result, [*self.target.work_item_types, *parameters])
        function = ir.Function(self.llvm, signature, _PREFIX + name)
        function.linkage = "internal"
        function.attributes.add("nounwind")
        function.attributes.add("convergent")  # LLVM removes it where no barrier is reached.
        add_attribute(function, _NULL_IS_AN_ADDRESS)
        return function

    def limit_inlining(self, function: Function, llvm: ir.Function) -> None:
        if self.is_large and not function.is_kernel and len(function.body) > _TINY_FUNCTION:
            llvm.attributes.add("noinline")

    def readonly(self, key: Key) -> ir.Value:
        """Give a pointer to a variable of the readonly segment."""
        if key not in self._readonly:
            owner, name = key
            declared = self.module.functions[owner].variables if owner else self.module.variables
            variable = next(variable for variable in declared if variable.name == name)
            data = bytearray(initial_bytes(variable).ljust(variable.size, b"\0"))
            type, space = ir.ArrayType(I8, len(data)), self.target.global_space
            unique = self.llvm.get_unique_name(f"{_PREFIX}data.{name[1:]}")
            table = self._readonly[key] = ir.GlobalVariable(self.llvm, type, unique, space)
            table.initializer, table.align = type(data), variable.alignment
            table.linkage, table.global_constant = "internal", True
            table.type = ir.PointerType(addrspace=space)
        return self._readonly[key]


def _call_import(b: ir.IRBuilder, function: Function, arguments: Sequence[ir.Value]) -> ir.Value:
    """Call a C function by its own name, with no WorkItem."""
    result = variable_type(function.result) if function.result else VOID
    call = call_external(b, function.name, result, *arguments)
    # Without `nobuiltin`, LLVM would fold a function called `sin` as if it were the C library's.
    for attribute in ("nounwind", "memory(none)", "nobuiltin"):
        add_attribute(call.callee, attribute)
    return call
