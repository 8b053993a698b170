"""Declares what the parser is given beyond a method's bytecode."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from graal_py.errors import CompileError
from graal_py.java.blocks import BytecodeBlock, map_blocks
from graal_py.java.concatenation import with_light_concatenation
from graal_py.java.linker import Linker
from graal_py.java.verifier import verify_bytecode
from graal_py.java.world import World
from graal_py.meta.access import MetaAccess
from graal_py.meta.heap import ConstantHeap, Heap
from graal_py.meta.types import JavaField, JavaMethod, JavaType, SourcePosition
from graal_py.replacements.registry import Substitutions


class Initializer(Protocol):
    """Runs class initialisers. Its methods raise CompileError."""

    def use_class(self, type: JavaType) -> None:
        """Note that the class is certain to be instantiated, or a static method to be called."""

    def prepare(self, type: JavaType, for_statics: bool) -> str | JavaMethod | None:
        """Make a class ready for code that may use it, if that can be done now.

        Otherwise return the message of a trap, or a routine that the code must call with the class.
        """

    def is_constant(self, field: JavaField) -> bool:
        """Tell whether loads of a final field may be folded to what the heap holds now."""

    def note_store(self, field: JavaField) -> None:
        """Note that compiled code may set a static field."""

    def evaluate(self, method: JavaMethod, arguments: tuple[int, ...], may_run: bool) -> int | None:
        """Return what a method without effects returns, or constructs. None if it fails."""


@dataclass
class Compilation:
    """Holds the state that the parser has only for a device, whose graphs assume a closed world."""

    initializer: Initializer
    world: World
    inline_everything: bool
    unrolls_recursion: bool = False  # Where constant arguments bound its depth.
    may_evaluate: bool = True  # If not, it only takes results that an earlier compilation got.
    expects_library_locks: bool = True  # If not, each is a trap.
    inlines_runtime: bool = True  # If not, even our own routines are called, unless trivial.
    full_graphs: dict[JavaMethod, int] = field(default_factory=dict)  # See `inlining._has_room`.


@dataclass
class Context:
    meta: MetaAccess
    heap: ConstantHeap
    substitutions: Substitutions
    linker: Linker
    compilation: Compilation | None = None  # None for the interpreter, which wants no inlining.
    _blocks: dict[JavaMethod, BytecodeBlock] = field(default_factory=dict)

    def entry_block(self, method: JavaMethod) -> BytecodeBlock:
        if method not in self._blocks:
            assert method.code is not None
            code = with_light_concatenation(method) if method.holder.is_system else method.code
            try:
                entry = map_blocks(code)
            except CompileError as error:
                raise SourcePosition(method, 0).error(error.reason, error.hint) from error
            if not method.holder.is_system:
                verify_bytecode(method, entry)
            self._blocks[method] = entry
        return self._blocks[method]


@dataclass
class HeapContext(Context):
    """A context whose heap can be changed as well as read, as the interpreter needs."""

    heap: Heap
