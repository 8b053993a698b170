"""What the parser is given, beyond a method's bytecode."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from graal_py.errors import CompileError
from graal_py.java.blocks import BytecodeBlock, map_blocks
from graal_py.java.linker import Linker
from graal_py.java.verifier import verify_bytecode
from graal_py.java.world import World
from graal_py.meta.access import MetaAccess
from graal_py.meta.heap import Heap
from graal_py.meta.types import JavaMethod, JavaType, SourcePosition
from graal_py.replacements.registry import Substitutions


class Initializer(Protocol):
    """Runs class initialisers. Both methods raise CompileError."""

    def use_class(self, type: JavaType) -> None:
        """Code will instantiate the class, or call one of its static methods."""

    def use_statics(self, type: JavaType) -> None:
        """Code will access the class's static fields."""


@dataclass
class Compilation:
    """Present when graphs are for a device: they are then parsed against a closed world."""

    initializer: Initializer
    world: World
    inline_everything: bool
    full_graphs: dict[JavaMethod, int] = field(default_factory=dict)  # See `inlining._has_room`.


@dataclass
class Context:
    meta: MetaAccess
    heap: Heap
    substitutions: Substitutions
    linker: Linker
    compilation: Compilation | None = None  # None for the interpreter, which wants no inlining.
    _blocks: dict[JavaMethod, BytecodeBlock] = field(default_factory=dict)

    def entry_block(self, method: JavaMethod) -> BytecodeBlock:
        if method not in self._blocks:
            assert method.code is not None
            try:
                entry = map_blocks(method.code)
            except CompileError as error:
                raise SourcePosition(method, 0).error(error.reason, error.hint) from error
            if not method.holder.is_system:
                verify_bytecode(method, entry)
            self._blocks[method] = entry
        return self._blocks[method]
