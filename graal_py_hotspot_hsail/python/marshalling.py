"""Converts between Python values and objects in the heap. Each object keeps its identity."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graal_py.classfile.model import MemberRef
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import (
    BOOLEAN,
    BOXES,
    DOUBLE,
    INT,
    LONG,
    OBJECT,
    UNBOXED,
    JavaKind,
    kind_of,
)
from graal_py.meta.types import JavaType
from graal_py_hotspot_hsail.python.array_copies import ArrayCopies, elements
from graal_py_hotspot_hsail.python.card_arrays import StagedArrays
from graal_py_hotspot_hsail.python.conversions import (
    DTYPES,
    KINDS,
    array_identity,
    as_vector,
    check_array,
    describe,
    from_primitive,
    is_sequence,
    to_primitive,
)
from graal_py_hotspot_hsail.python.matrices import MatrixCopy, is_solid_matrix
from graal_py_hotspot_hsail.python.objects import JavaObject

if TYPE_CHECKING:
    from graal_py_hotspot_hsail.python.object_space import ObjectSpace


class _Container(NamedTuple):
    """Holds a list, a tuple or an array of rows, and the references that its copy began with."""

    value: Any
    name: str
    references: NDArray[Any]


class Marshaller:
    """Converts values between Python and Java for one launch, call or field access.

    Nothing may be collected meanwhile.

    The arrays of primitives that it copies, in either direction, are noted in `copies`.
    """

    def __init__(
        self,
        space: ObjectSpace,
        copies: ArrayCopies,
        staged: StagedArrays | None = None,
        whole_matrices: bool = False,
    ) -> None:
        self._space = space
        self._vm = space.vm
        self._heap = space.vm.heap
        self._copies = copies
        self._staged = staged
        self._whole_matrices = whole_matrices
        self.matrices: list[MatrixCopy] = []
        self._known: dict[object, tuple[int, object]] = {}  # It keeps the ids from being reused.
        self._empty_views: dict[object, tuple[NDArray[Any], object]] = {}  # So does this.
        self._containers: dict[int, _Container] = {}

    def to_java(self, value: object, descriptor: str, name: str) -> int:
        """Raises TypeError or ValueError."""
        if (kind := kind_of(descriptor)) is not OBJECT:
            return to_primitive(value, kind, name)
        return self._reference(value, self._vm.meta.type_of(descriptor), name)

    def _reference(self, value: object, type: JavaType, name: str) -> int:
        if value is None:
            return NULL
        if not isinstance(value, JavaObject):
            handle = self._copy(value, type, name)
        elif value._space is self._space:
            handle = value._handle
        else:
            raise ValueError(f"{name} is an object of another kernel's heap")
        if not (actual := self._heap.type_of(handle)).is_subtype_of(type):
            raise TypeError(f"{name} is a Java {type}, and cannot take an instance of {actual}")
        return handle

    def _copy(self, value: object, type: JavaType, name: str) -> int:
        if (component := type.component) and component.kind is not OBJECT:
            value = self._as_vector(value, component.kind)
        if isinstance(value, np.ndarray) and value.ndim and value.dtype != object:
            type = self._array_type(value, type, name)
            if value.ndim == 1:
                return self._copy_elements(np.asarray(value), type, name)
            return self._copy_items(np.asarray(value), type, name)
        if self._staged and (array := self._staged.stage(value, name)) is not None:
            return self._copy(array, type, name)
        if is_sequence(value):
            if not component:
                return self._copy_items(value, self._vm.meta.lookup("[Ljava/lang/Object;"), name)
            if component.kind is OBJECT:
                return self._copy_items(value, type, name)
        elif isinstance(value, str) and type.is_enum:
            return self._enum_constant(value, type, name)
        elif not component and (kind := UNBOXED.get(type.descriptor) or natural_kind(value)):
            return self._box(value, kind, name)
        elif isinstance(value, str) and not component:
            if id(value) not in self._known:
                self._known[id(value)] = self._heap.string_for(value), value
            return self._known[id(value)][0]
        dtype = DTYPES.get(component.kind) if component else None
        verb = "cannot take" if dtype is None else f"needs a NumPy array of {dtype}, not"
        raise TypeError(f"{name} is a Java {type}, and {verb} {describe(value)}")

    def _as_vector(self, value: object, kind: JavaKind) -> Any:
        """Give an empty array the same view each time, since no elements show that two are one."""
        if isinstance(vector := as_vector(value, kind), np.ndarray) and not vector.size:
            return self._empty_views.setdefault((id(value), kind), (vector, value))[0]
        return vector

    def _array_type(self, array: NDArray[Any], declared: JavaType, name: str) -> JavaType:
        element = declared.descriptor.lstrip("[")
        if kind_of(element) is not OBJECT:
            check_array(array, kind_of(element), declared.descriptor.count("["), name)
            return declared
        if array.dtype not in KINDS:
            raise TypeError(f"{name} has the dtype {array.dtype}, which no Java array has")
        check_array(array, KINDS[array.dtype], array.ndim, name)
        return self._vm.meta.lookup("[" * array.ndim + KINDS[array.dtype].letter)

    def _copy_elements(self, array: NDArray[Any], type: JavaType, name: str) -> int:
        handle = self._copies.handle_of(array) or self._space.shared.handle_of(array)
        if not handle:
            handle = self._heap.new_array(type, len(array))
            self._copies.add(handle, array, name)
            self._copies.copy_in([handle])
        return handle

    def _copy_items(self, value: Any, type: JavaType, name: str) -> int:
        identity = array_identity(value) if isinstance(value, np.ndarray) else id(value)
        if identity in self._known:
            return self._known[identity][0]
        assert type.component is not None
        heap = self._heap
        if self._whole_matrices and is_solid_matrix(value):
            self.matrices.append(MatrixCopy(heap, value, type, name))
            handle = self.matrices[-1].handle
            self._known[identity] = handle, value
        else:
            handle = heap.new_array(type, len(value))
            self._known[identity] = handle, value  # First, since a list may hold itself.
            for index, item in enumerate(value):
                element = self._reference(item, type.component, f"{name}[{index}]")
                heap.write(OBJECT, handle + heap.element_offset(OBJECT, index), element)
        self._containers[handle] = _Container(value, name, elements(heap, handle).copy())
        return handle

    def _box(self, value: object, kind: JavaKind, name: str) -> int:
        if (identity := (id(value), kind)) not in self._known:
            box = MemberRef(BOXES[kind], "valueOf", f"({kind.letter})L{BOXES[kind]};")
            number = to_primitive(value, kind, name)
            handle = self._vm.engine.interpreter.call(self._vm.meta.method(box), number)
            self._known[identity] = handle, value
        return self._known[identity][0]

    def _enum_constant(self, text: str, type: JavaType, name: str) -> int:
        field = type.find_field(text, type.descriptor)
        if field is None or not field.is_static:
            raise ValueError(f"{name} is a Java {type}, which has no constant {text!r}")
        self._vm.engine.initializer.use_statics(type)
        return self._heap.read(OBJECT, self._heap.static_offset(field))

    def to_python(self, handle: int) -> Any:
        if handle == NULL:
            return None
        type = self._heap.type_of(handle)
        if type.name == "java/lang/String":
            return self._heap.text_of(handle)
        if kind := UNBOXED.get(type.descriptor):
            return from_primitive(self._heap.get(handle, "value"), kind)
        if type.component is None:
            return self._space.wrap(handle)
        if type.component.kind is not OBJECT:
            if handle in self._space.shared.arrays:
                return self._space.shared.arrays[handle]
            for copy in self.matrices:
                if handle in copy.rows:
                    return copy.matrix[copy.rows.index(handle)]
            if handle not in self._copies.arrays:
                self._copies.add(handle, elements(self._heap, handle).copy(), f"an array {type}")
            return self._copies.arrays[handle]
        if handle not in self._containers:
            items: list[Any] = []
            references = elements(self._heap, handle).copy()
            self._containers[handle] = _Container(items, f"an array {type}", references)
            items += [self._item(handle, index) for index in range(len(references))]
        return self._containers[handle].value

    def _item(self, handle: int, index: int) -> Any:
        heap = self._heap
        return self.to_python(heap.read(OBJECT, handle + heap.element_offset(OBJECT, index)))

    def update_containers(self, problems: list[str]) -> None:
        """Follow the references that Java replaced. Rows must have been copied out."""
        updates = []
        for handle, (value, name, before) in list(self._containers.items()):
            changed: list[int] = np.flatnonzero(elements(self._heap, handle) != before).tolist()
            items = {index: self._item(handle, index) for index in changed}
            if isinstance(value, np.ndarray) and value.dtype != object:
                items = {index: _row_for(value, item) for index, item in items.items()}
                if any(row is None for row in items.values()):
                    problem = f"a row of {name} was replaced by one that does not fit"
                    problems.append(
                        f"{problem}; for rows that may change size, pass a list of them"
                    )
                    continue
            if items and not _is_mutable(value):
                problems.append(f"an element of {name} was replaced, but that is read-only")
            else:
                updates.append((value, items))
        for value, items in updates:  # Only now, since rows may have changed places.
            for index, item in items.items():
                value[index] = item


def _row_for(matrix: NDArray[Any], item: object) -> NDArray[Any] | None:
    try:
        row = np.array(item)
    except ValueError:  # It is ragged.
        return None
    return row if (row.shape, row.dtype) == (matrix.shape[1:], matrix.dtype) else None


def _is_mutable(container: object) -> bool:
    if isinstance(container, np.ndarray):
        return container.flags.writeable
    return isinstance(container, list)


def natural_kind(value: object) -> JavaKind | None:
    """Return the kind in which Java would box a value if it were a literal."""
    if isinstance(value, np.generic):
        return KINDS.get(value.dtype)
    if isinstance(value, int):
        return BOOLEAN if isinstance(value, bool) else INT if INT.wrap(value) == value else LONG
    return DOUBLE if isinstance(value, float) else None
