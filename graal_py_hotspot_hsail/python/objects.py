"""Lets Python see the objects in a kernel's heap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graal_py.float_mode import in_default_float_mode

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.python.object_space import ObjectSpace


class JavaObject:
    """Stands for an object in a kernel's heap, which lives at least as long as this does.

    Its fields are attributes. A primitive array reads as a NumPy array that stays in step with the
    heap, a String as a `str`, a box as a number, and any other array as a new list.
    """

    __slots__ = ("__weakref__", "_handle", "_space")
    _handle: int
    _space: ObjectSpace

    def __init__(self, space: ObjectSpace, handle: int) -> None:
        object.__setattr__(self, "_space", space)
        object.__setattr__(self, "_handle", handle)

    @in_default_float_mode
    def __getattr__(self, name: str) -> Any:
        if name in JavaObject.__slots__ or name.startswith("__"):
            raise AttributeError(name)
        return self._space.read_field(self, name)

    @in_default_float_mode
    def __setattr__(self, name: str, value: object) -> None:
        self._space.write_field(self, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the object with its whole heap, which a kernel that is pickled along shares."""
        return self._space.wrap, (self._handle,)

    def __dir__(self) -> list[str]:
        return [field.name for field in self._space.class_of(self).instance_fields]

    def __repr__(self) -> str:
        return f"<Java object of {self._space.class_of(self)}>"
