"""A compilation is a value here: what is asked for, what comes of it, and what was read for it.

None of these refers to a virtual machine, so each can be pickled, cached or made elsewhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from graal_py.classfile.model import ClassFile, MemberRef
from graal_py.launch_facts import LaunchFacts
from graal_py.meta.types import Provenance
from graal_py_hotspot_hsail.compiler.signature import Signature

if TYPE_CHECKING:
    from graal_py.lir.lir import LIR


@dataclass(frozen=True)
class CompiledCode:
    """Holds an HSAIL module, and what a launch must know to call its kernels."""

    hsail: str
    kernels: dict[str, Signature]  # By their names in the module.
    world: tuple[str, ...]  # Descriptors. The code is valid while the heap has no other classes.
    pinned: int  # It names no object above this offset in the heap.
    lir: Sequence[LIR] = field(default=(), compare=False)  # For tools that show it.
    # If it is set, the same requests give the same code, addresses in the heap included.
    identity: str | None = None


@dataclass(frozen=True)
class Request:
    """Asks for a method's general code, or for a variant of the general code that it names."""

    method: MemberRef
    is_kernel: bool
    variant_of: CompiledCode | None = None
    facts: LaunchFacts | None = None  # For a variant that is specialised to one launch.
    based: bool = False  # For a variant that runs wherever the heap lies.


@dataclass(frozen=True)
class Inputs:
    """Records all that a compilation has read, so that any change to it can be noticed."""

    classes: dict[str, bytes]  # A hash for each name that was sought, even in vain.
    packages: dict[str, list[str]]  # The classes in each package that was listed.


@dataclass(frozen=True)
class Image:
    """Holds a virtual machine as a compilation and its class initialisers left it."""

    classes: dict[str, Provenance]  # Those that were loaded from files.
    hidden: list[tuple[ClassFile, Provenance]]  # Those that the compiler wrote.
    heap: bytes  # This and the engine's state are pickles, which name the classes.
    engine: bytes | None
    seed_offset: int  # Of the state of the random generators in the heap, or 0.


@dataclass(frozen=True)
class Artifact:
    """Holds all that another process needs to launch some code without compiling it."""

    code: CompiledCode
    sites: bytes  # As a SiteTable saves them.
    inputs: Inputs
    image: Image | None  # A variant has none, and uses its general code's.
