"""Python's view of the objects in a kernel's heap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.runtime.marshalling import Marshaller


class JavaObject:
    """An object in a kernel's heap, which lives at least as long as this does.

    Its fields are attributes. A primitive array reads as a NumPy array that stays in step with the
    heap, a String as a `str`, a box as a number, and any other array as a new list.
    """

    __slots__ = ("__weakref__", "_handle", "_marshaller")
    _handle: int
    _marshaller: Marshaller

    def __init__(self, marshaller: Marshaller, handle: int) -> None:
        object.__setattr__(self, "_marshaller", marshaller)
        object.__setattr__(self, "_handle", handle)

    def __getattr__(self, name: str) -> Any:
        if name in JavaObject.__slots__ or name.startswith("__"):
            raise AttributeError(name)
        return self._marshaller.read_field(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self._marshaller.write_field(self, name, value)

    def __dir__(self) -> list[str]:
        return [field.name for field in self._marshaller.class_of(self).instance_fields]

    def __repr__(self) -> str:
        return f"<Java object of {self._marshaller.class_of(self)}>"
