"""A compilation as a value: what is asked for, what comes of it, and what was read for it.

None of these refers to a virtual machine, so each can be pickled, cached or made elsewhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from graal_py.classfile.model import MemberRef
from graal_py.lir.lir import LIR
from graal_py.phases.specialization import LaunchFacts
from graal_py_hotspot_hsail.compiler.signature import Signature
from graal_py_hotspot_hsail.compiler.sites import Site


@dataclass(frozen=True)
class CompiledCode:
    """An HSAIL module, and what a launch must know to call its kernels."""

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
    """All that a compilation has read, so that any change to it can be noticed."""

    classes: dict[str, bytes]  # A hash for each name that was sought, even in vain.
    packages: dict[str, list[str]]  # The classes in each package that was listed.


@dataclass(frozen=True)
class Artifact:
    """All that another process needs to launch some code without compiling it."""

    code: CompiledCode
    sites: tuple[Site, ...]
    inputs: Inputs
    # The heap as the class initialisers left it. A variant has none, and uses its general code's.
    image: bytes | None
