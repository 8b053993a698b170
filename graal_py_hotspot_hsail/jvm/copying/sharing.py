"""Finds how a kernel may share variables with the JVM's other threads."""

from __future__ import annotations

from collections.abc import Iterable

from graal_py.graph.node import Node
from graal_py.meta.kinds import JavaKind
from graal_py.meta.types import JavaType, Provenance
from graal_py.nodes.groups import GroupAddressNode
from graal_py.nodes.memory import AtomicNode, ReadNode, Update, WriteNode
from graal_py.nodes.objects import LoadFieldNode, MonitorEnterNode, StoreFieldNode, StoreIndexedNode


class Sharing:
    """Gathers what all the compilations of a kernel do with locks, atomics and volatile fields."""

    def __init__(self) -> None:
        self.may_spin = False  # Whether it may hold a lock that it has made of an atomic.
        self.waits_at: str | None = None  # A place where it may wait for another thread.
        self._locks = self._adds = self._updates = self._sets = False
        self._updated_elements: set[JavaKind] = set()  # A float is updated by its bits.
        self._stored_elements: set[JavaKind] = set()

    @property
    def synchronization(self) -> str:
        """Return the name of a graal_py.copying.WriteBack.Synchronization."""
        if self._locks:
            return "LOCKS"
        sets = self._sets or not self._updated_elements.isdisjoint(self._stored_elements)
        if self._updates or (self._adds and sets):
            return "ATOMICS"
        return "ADDS" if self._adds else "NONE"

    @property
    def atomic_elements(self) -> str:
        """Return the letters of the element types of which any plain array may hold atomics."""
        if self._updated_elements and self.synchronization != "ADDS":
            return "IJFD"
        return "".join(sorted(kind.letter for kind in self._updated_elements))

    def study(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            match node:
                case AtomicNode(address=GroupAddressNode()) | WriteNode(address=GroupAddressNode()):
                    pass
                case MonitorEnterNode():
                    self._locks = True
                case AtomicNode() if all(c.name != "graalpy/vm/Entropy" for c in _classes(node)):
                    self._study_atomic(node)
                case StoreFieldNode(field=field) if field.is_volatile:
                    self._sets = True
                case WriteNode(volatile=True):
                    self._sets = True
                case StoreIndexedNode(element) | WriteNode(element):
                    self._stored_elements.add(element)
                case LoadFieldNode(field=field) if field.is_volatile:
                    if not field.holder.is_system or "/concurrent/" in field.holder.name:
                        self._note_wait(node)
                case ReadNode(volatile=True):
                    self._note_wait(node)

    def _study_atomic(self, node: AtomicNode) -> None:
        if node.of_plain_array:
            self._updated_elements.add(node.element)
        if node.update is Update.ADD and node.element.is_integer and not node.usages:
            self._adds = True
            return
        self._updates = True
        if node.update is not Update.ADD:
            self.may_spin |= any(c.provenance is not Provenance.RUNTIME for c in _classes(node))
        self._note_wait(node)

    def _note_wait(self, node: Node) -> None:
        if self.waits_at is None and node.position and (frames := node.position.frames()):
            self.waits_at = str(frames[-1])


def _classes(node: Node) -> list[JavaType]:
    """Return the classes of the methods through which a node was inlined."""
    return [at.method.holder for at in node.position.chain()] if node.position else []
