"""These nodes access memory by address, as `Unsafe` does and as lowered field accesses do."""

from __future__ import annotations

from dataclasses import field
from enum import Enum, auto

from graal_py.graph.node import Node, PureNode, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp, widened_stamp
from graal_py.meta.kinds import INT, LONG, OBJECT, JavaKind
from graal_py.nodes.values import IntegerConstantNode

# Reads and writes of different locations never overlap, but for the first two of these.
# Array arguments are numbered from 1 up, private arrays from -2 down, and the variables of group
# memory from above ELEMENTS_LOCATION.
ANY_LOCATION = 0
ELEMENTS_LOCATION = 1 << 16  # A write may change native memory or any array, but no field.
READ_ONLY_LOCATION = -1  # Nothing writes there while the kernel runs.


@node
class HeapBaseNode(PureNode):
    """Gives the start of the heap, where the words look like an object of no class."""

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[OBJECT]


@node
class AddressNode(PureNode):
    """Computes `base + index * scale` from an object or a long, and a long index."""

    base: Node
    index: Node
    scale: int

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


def base_of(address: Node) -> Node:
    """Return the object or the long from which an address is counted."""
    while isinstance(address, AddressNode):
        address = address.base
    return address


@node
class PrivateAddressNode(PureNode):
    """Gives an element's address in the work-item's own array, for reads and writes alone."""

    array: int
    element: JavaKind
    length: int
    index: Node

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[INT]

    @staticmethod
    def location(array: int) -> int:
        return READ_ONLY_LOCATION - array


class AccessNode(Node):
    """An access touches the `element` at `address + offset`, which is naturally aligned."""

    __slots__ = ()
    element: JavaKind
    address: Node
    offset: int

    def canonical(self) -> Node:
        match self.address:
            case AddressNode(base, IntegerConstantNode(index), scale) if (
                abs(index * scale) < 1 << 30
            ):
                return self.moved(base, self.offset + index * scale)
        return self

    def moved(self, address: Node, offset: int) -> AccessNode:
        """Return a loose copy that touches another place."""
        fields = {name: getattr(self, name) for name in self.field_types}
        return type(self)(**fields | {"address": address, "offset": offset})


@node
class ReadNode(AccessNode):
    element: JavaKind
    address: Node
    offset: int
    volatile: bool = False
    location: int = field(default=ANY_LOCATION, repr=False)
    relaxed: bool = field(default=False, repr=False)  # It is volatile, but orders no other access.

    def infer_stamp(self) -> Stamp:
        return widened_stamp(self.element)

    @property
    def removable(self) -> bool:  # type: ignore[override]
        return not self.volatile


@node
class WriteNode(AccessNode):
    element: JavaKind
    address: Node
    offset: int
    value: Node
    volatile: bool = False
    location: int = field(default=ANY_LOCATION, repr=False)


class Update(Enum):
    ADD = auto()
    MIN = auto()
    MAX = auto()
    UNSIGNED_MAX = auto()
    EXCHANGE = auto()
    COMPARE_AND_EXCHANGE = auto()  # Takes the expected value, then the new one.


@node
class AtomicNode(AccessNode):
    """Makes an update and yields the old value. It is sequentially consistent unless relaxed."""

    update: Update
    element: JavaKind
    address: Node
    offset: int
    values: list[Node]
    relaxed: bool = field(default=False, repr=False)
    of_plain_array: bool = field(default=False, repr=False)  # Which other code may simply index.

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[self.element]


@node
class MembarNode(Node):
    """A full fence lets no access move across it."""


@node
class ReleaseNode(Node):
    """Whoever acquires what a later write stores also sees all the writes before this fence."""


@node
class AcquiredNode(PureNode):
    """Marks a plainly read reference, through which the writes before its release are seen.

    An object below the address `first_new` is older than the dispatch, and needs no fence. The node
    yields the reference so that no use of the object can be moved before it.
    """

    reference: Node
    first_new: Node

    def infer_stamp(self) -> Stamp:
        return self.reference.stamp
