"""Warns where it matters that an initialiser ran before the launch, not at its class's first use.

Only static fields are watched. An initialiser can also reach another class's objects, unnoticed.
"""

from __future__ import annotations

import warnings

from graal_py.interpreter.translation import FieldAccess
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes.objects import StoreFieldNode


class OrderHazards:
    def __init__(self) -> None:
        self._readers: dict[JavaField, JavaType] = {}
        self._set_by_kernel: set[JavaField] = set()
        self.reported: set[JavaField] = set()

    def initializer_accesses(self, type: JavaType, access: FieldAccess) -> None:
        """Note that the initialiser of a class uses a static field of another class."""
        if isinstance(access, StoreFieldNode):
            self._report(type, access.field, "sets {}")
        else:
            self._readers.setdefault(access.field, type)
            self._check(access.field)

    def kernel_sets(self, field: JavaField) -> None:
        self._set_by_kernel.add(field)
        self._check(field)

    def _check(self, field: JavaField) -> None:
        if field in self._readers and field in self._set_by_kernel:
            self._report(self._readers[field], field, "reads {}, which the kernel sets")

    def _report(self, type: JavaType, field: JavaField, deed: str) -> None:
        if field not in self.reported:
            self.reported.add(field)
            message = (
                f"the initialiser of {type} {deed.format(field)}. It has run before the launch, so "
                f"results may differ from a JVM's; use {type} in the kernel class's own initialiser"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=1)
