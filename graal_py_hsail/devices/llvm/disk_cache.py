"""Keeps finalized code in the disk cache, so that the next process need not run LLVM again."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar, cast

import llvmlite
from llvmlite import binding

from graal_py.cache import CacheEntry
from graal_py_hsail.asm.assembler import HSAILAssembler
from graal_py_hsail.devices.llvm.layout import ModuleLayout

P = ParamSpec("P")
T = TypeVar("T")


def cached_on_disk(
    finalize: Callable[Concatenate[ModuleLayout, P], T],
) -> Callable[Concatenate[ModuleLayout, P], T]:
    """Make a finalizer look for its result in the cache first.

    The result must pickle, and depend only on the module and the `repr` of the other arguments.
    """

    @wraps(finalize)
    def lookup(layout: ModuleLayout, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        llvm = llvmlite.__version__, binding.llvm_version_info
        call = finalize.__module__, finalize.__name__, arguments, keywords
        entry = CacheEntry("finalized", llvm, call, HSAILAssembler(layout.module).text())
        if (result := entry.load()) is None:
            entry.store(result := finalize(layout, *arguments, **keywords))
        return cast("T", result)

    return lookup
