"""Parses the declarations of variables and functions, and knows which names are in scope."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager

from graal_py_hsail.asm.instructions import STORABLE, WORDS, Segment, Type
from graal_py_hsail.asm.mnemonics import ALIGNMENTS, normalize_argument
from graal_py_hsail.asm.module import Function, Immediate, Variable
from graal_py_hsail.asm.scanner import Scanner

MODULE_SEGMENTS = (Segment.GLOBAL, Segment.READONLY, Segment.GROUP, Segment.PRIVATE)

_INITIALIZED = (Segment.GLOBAL, Segment.READONLY)
_SEGMENTS = {str(segment): segment for segment in Segment if segment is not Segment.FLAT}
_TYPES = {str(type): type for type in STORABLE + WORDS}
_VARIABLE_START = re.compile(rf"(?:{'|'.join(_SEGMENTS)})_|align\b|const$")


class Declarations:
    """Holds the variables in scope, and the signatures of the functions declared so far."""

    def __init__(self, scanner: Scanner) -> None:
        self._in = scanner
        self.module_name: str | None = None
        self.variables: ChainMap[str, Variable] = ChainMap()
        self.functions: dict[str, Function] = {}

    def has(self, name: str) -> bool:
        """Tell whether a name, with its `&` or `%`, is declared."""
        is_global = name[0] == "&" and (name[1:] in self.functions or name[1:] == self.module_name)
        return is_global or name in self.variables

    @contextmanager
    def inner_scope(self) -> Iterator[dict[str, Variable]]:
        """Open a scope, and give the variables that get declared in it."""
        own: dict[str, Variable] = {}
        self.variables.maps.insert(0, own)
        yield own
        del self.variables.maps[0]

    def at_variable(self) -> bool:
        return _VARIABLE_START.match(self._in.token) is not None

    def variable(self, sigil: str, segments: tuple[Segment, ...]) -> Variable:
        """Read a variable's declaration, and add it to the innermost scope."""
        start = self._in.offset
        if align := ALIGNMENTS.get(normalize_argument(self._in.token)):
            self._in.advance()
        is_constant = self._in.accept("const")
        segment_name, _, type_name = self._in.token.partition("_")
        segment, type = _SEGMENTS.get(segment_name), _TYPES.get(type_name)
        if segment is None or segment not in segments:
            raise self._in.expected(f"a variable in the {' or '.join(segments)} segment")
        if type is None:
            raise self._in.unsupported(f"variables of the type '{type_name}'")
        self._in.advance()
        name, count, initializer = self._in.name(sigil), None, None
        if is_array := self._in.accept("["):
            count = None if self._in.token == "]" else self._in.positive()
            self._in.expect("]")
        if segment in _INITIALIZED and self._in.accept("="):
            initializer = self._array(type) if is_array else (self._in.immediate(type),)
            count = count or len(initializer) if is_array else None
        if is_array and not count and segment is not Segment.ARG:
            raise self._in.error(f"the size of {name} is missing", start)
        if is_array and not 0 < (count or 0) < 1 << 31:
            raise self._in.unsupported("arrays of no fixed size, or of 2^31 elements", start)
        if initializer is not None and len(initializer) != (count or 1):
            raise self._in.error(f"{name} needs {count} initial values", start)
        if is_constant and initializer is None:
            raise self._in.error(f"{name} is const, and so needs an initial value", start)
        if align and align < type.size:
            raise self._in.error(f"{name} must be aligned to at least {type.size} bytes", start)
        if name in self.variables.maps[0] or (sigil == "&" and self.has(name)):
            raise self._in.error(f"{name} is declared twice", start)
        self.variables[name] = Variable(name, segment, type, count, align, initializer)
        return self.variables[name]

    def _array(self, type: Type) -> tuple[Immediate, ...]:
        if type in WORDS:
            raise self._in.unsupported(f"initial values for an array of {type}")
        if not self._in.accept(type):
            raise self._in.error(f"expected the initial values, as {type}[](...)")
        self._in.expect("[", "]")
        return tuple(self._in.items(lambda: self._in.immediate(type)))

    def signature(self) -> Function:
        """Read the head of a kernel or a function. Its parameters join the innermost scope."""
        start = self._in.offset
        is_kernel = self._in.advance() == "kernel"
        name = self._in.name("&")
        # Unlike HSAILasm we let it have the module's name, as in modules that graal-py has written.
        if name in self.variables:
            raise self._in.error(f"{name} is declared twice", start)
        segments = (Segment.KERNARG if is_kernel else Segment.ARG,)
        results = [] if is_kernel else self._in.items(lambda: self.variable("%", segments))
        if len(results) > 1:
            raise self._in.error("a function has at most one result", start)
        parameters = self._in.items(lambda: self.variable("%", segments))
        function = Function(name[1:], is_kernel, parameters, results[0] if results else None)
        earlier = self.functions.setdefault(function.name, function)
        if earlier.is_kernel != is_kernel or not fits(earlier, function.result, parameters):
            raise self._in.error(f"{name} does not match its declaration", start)
        return function


def fits(function: Function, result: Variable | None, arguments: list[Variable]) -> bool:
    """Tell whether variables have the types, sizes and alignments that a function asks for."""

    def shapes(*variables: Variable | None) -> list[object]:
        return [v and (v.type, v.count, v.alignment) for v in variables]

    return shapes(function.result, *function.parameters) == shapes(result, *arguments)
