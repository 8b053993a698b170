"""Parses HSAIL 1.0 text into a module that a device can trust to be well formed."""

from __future__ import annotations

from graal_py_hsail.asm.declarations import MODULE_SEGMENTS, Declarations
from graal_py_hsail.asm.instructions import MAX_REGISTER_SLOTS
from graal_py_hsail.asm.module import Module
from graal_py_hsail.asm.scanner import Scanner
from graal_py_hsail.asm.statements import StatementParser


def parse_module(text: str, file: str = "<hsail>") -> Module:
    """Parse a module, or raise a CompileError with the line and column of the fault.

    Valid HSAIL outside the subset of docs/hsail.md is reported as "unsupported".
    """
    return _ModuleParser(Scanner(text, file)).module()


class _ModuleParser:
    def __init__(self, scanner: Scanner) -> None:
        self._in = scanner
        self._declared = Declarations(scanner)
        self._statements = StatementParser(scanner, self._declared)
        self._linkage: dict[str, tuple[bool, int]] = {}  # Whether `prog`, and where first seen.

    def module(self) -> Module:
        self._statements.annotations()
        module = self._header()
        self._statements.annotations()
        while self._in.accept("extension"):
            start = self._in.offset
            if (name := self._in.string()) != "CORE":
                raise self._in.unsupported(f"the extension {name!r}", start)
            self._in.expect(";")
            self._statements.annotations()
        while self._in.token:
            self._declaration(module)
            self._in.expect(";")
            self._statements.annotations()
        for name, (is_external, offset) in self._linkage.items():
            call = self._statements.first_calls.get(name)
            if name not in module.functions and not is_external:
                raise self._in.error(f"&{name} is declared but never defined", call or offset)
            if name not in module.functions and call:
                if not (function := self._declared.functions[name]).is_of_doubles:
                    what = f"calls of &{name}, which another module defines"
                    raise self._in.unsupported(what, call)
                module.imports[name] = function
        return module

    def _header(self) -> Module:
        self._in.expect("module")
        self._declared.module_name = name = self._in.name("&")[1:]
        for part in (1, 0):
            self._in.expect(":")
            start = self._in.offset
            if self._in.natural() != part:
                raise self._in.unsupported("another version of HSAIL than 1.0", start)
        self._in.expect(":", "$full", ":", "$large", ":")
        if not self._in.accept("$default"):
            self._in.expect("$near")
        self._in.expect(";")
        return Module(name)

    def _declaration(self, module: Module) -> None:
        start = self._in.offset
        is_definition, is_external = not self._in.accept("decl"), self._in.accept("prog")
        if self._in.token in ("kernel", "function"):
            self._function(module, is_definition, is_external)
        elif is_definition:
            module.variables.append(self._declared.variable("&", MODULE_SEGMENTS))
        else:
            raise self._in.unsupported("`decl` for anything but a kernel or a function", start)

    def _function(self, module: Module, is_definition: bool, is_external: bool) -> None:
        start = self._in.offset
        with self._declared.inner_scope():
            function = self._declared.signature()
            name = function.name
            if self._linkage.setdefault(name, (is_external, start))[0] != is_external:
                raise self._in.error(f"&{name} must be `prog` everywhere or nowhere", start)
            if not is_definition:
                return
            if module.functions.setdefault(name, function) is not function:
                raise self._in.error(f"&{name} is defined twice", start)
            self._statements.body(function)
        if (slots := self._statements.register_slots) > MAX_REGISTER_SLOTS:
            limit = f"{slots} register slots, and HSAIL has {MAX_REGISTER_SLOTS}"
            raise self._in.error(f"&{name} takes {limit}", start)
