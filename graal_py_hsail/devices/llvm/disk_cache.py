"""Keeps finalized code in the disk cache, so that the next process need not run LLVM again."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

import llvmlite
from llvmlite import binding

from graal_py.cache import CacheEntry
from graal_py_hsail.asm.module import Module
from graal_py_hsail.devices.source import parse, text_of

if TYPE_CHECKING:
    from graal_py_hsail.devices.llvm.layout import ModuleLayout

P = ParamSpec("P")
T = TypeVar("T")


def cached(kind: str, make: Callable[[], T], *key: object) -> T:
    """Return what this release of LLVM made for a key, or else make it and keep it."""
    entry = CacheEntry(kind, llvmlite.__version__, binding.llvm_version_info, key)
    if (result := entry.load()) is None:
        entry.store(result := make())
    return cast("T", result)


class CachedModule:
    """Stands for a module that is parsed and laid out only if the cache lacks some code for it."""

    def __init__(self, source: Module | str) -> None:
        self._source = source
        self._digest = hashlib.sha256(text_of(source).encode(errors="surrogatepass")).digest()

    @cached_property
    def _layout(self) -> ModuleLayout:
        from graal_py_hsail.devices.llvm.layout import ModuleLayout

        return ModuleLayout(parse(self._source))

    def finalized(
        self,
        finalize: Callable[Concatenate[ModuleLayout, P], T],
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> T:
        """Return a finalizer's result for the module, from the cache if it is there.

        The result must pickle, and depend only on the module and the `repr` of the other arguments.
        """
        call = finalize.__module__, finalize.__name__, arguments, keywords
        return cached(
            "finalized", lambda: finalize(self._layout, *arguments, **keywords), call, self._digest
        )
