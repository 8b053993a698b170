"""Defines what all nodes have in common, and the few kinds that the graph itself must know."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields
from functools import reduce
from typing import TYPE_CHECKING, ClassVar, TypeVar, dataclass_transform

from graal_py.errors import CompileError
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.meta.kinds import VOID, JavaKind
from graal_py.meta.types import SourcePosition

if TYPE_CHECKING:
    from graal_py.graph.graph import Block

N = TypeVar("N", bound="Node")

NODE_CLASSES: dict[str, type[Node]] = {}  # By the names that the text form uses.
_EDGE_TYPES = ("Node", "list[Node]", "Block", "list[Block]")


class Node:
    """A node is an operation in a basic block, and the value that it yields.

    A new node is loose: its inputs learn of it only when a block takes it in. So `canonical` may
    build trees of nodes freely.
    """

    __slots__ = ("block", "kind", "next", "position", "previous", "stamp", "usages")

    name: ClassVar[str]
    field_types: ClassVar[dict[str, str]]
    defaults: ClassVar[dict[str, object]]  # Of the last fields, which the text form may leave out.
    _input_fields: ClassVar[tuple[str, ...]]
    _input_list_fields: ClassVar[tuple[str, ...]]

    removable: ClassVar[bool] = False  # Whether it may go when nothing uses its value.

    def __post_init__(self) -> None:
        self.block: Block | None = None
        self.previous: Node | None = None
        self.next: Node | None = None
        self.usages: dict[Node, int] = {}  # How often each user uses it.
        self.position: SourcePosition | None = None
        self.stamp: Stamp = self.infer_stamp()
        self.kind: JavaKind = self.stamp.kind

    def __repr__(self) -> str:
        return f"{self.name}@{id(self):x}"

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[VOID]

    def canonical(self) -> Node:
        """Return a simpler node with the same value, or this one. It changes nothing."""
        return self

    @property
    def home(self) -> Block:
        assert self.block is not None, f"{self} is in no block"
        return self.block

    @property
    def speculatable(self) -> bool:
        """Tell whether it is harmless where the guards and branches before it would stop it."""
        return False

    def error(self, reason: str, hint: str | None = None) -> CompileError:
        """Return an error that names this node's Java line, if it has one."""
        return CompileError(reason, self.position.frames() if self.position else (), hint)

    def inputs(self) -> list[Node]:
        found = []
        for name in self._input_fields:  # Before Python 3.12, a comprehension costs a call.
            found.append(getattr(self, name))
        for name in self._input_list_fields:
            found += getattr(self, name)
        return found

    def uses(self) -> Iterator[tuple[Node, Node]]:
        """Yield each input, and the node at which it must be available."""
        return ((value, self) for value in self.inputs())

    def map_inputs(self, change: Callable[[Node], Node]) -> None:
        """Replace inputs without telling them; for a node in a block, see `replace_input`."""
        for name in self._input_fields:
            setattr(self, name, change(getattr(self, name)))
        for name in self._input_list_fields:
            setattr(self, name, [change(value) for value in getattr(self, name)])

    def replace_input(self, old: Node, new: Node) -> None:
        self.map_inputs(lambda value: new if value is old else value)
        count = old.usages.pop(self)
        new.usages[self] = new.usages.get(self, 0) + count

    def add_usage(self, user: Node) -> None:
        self.usages[user] = self.usages.get(user, 0) + 1

    def remove_usage(self, user: Node) -> None:
        self.usages[user] -= 1
        if not self.usages[user]:
            del self.usages[user]


def with_users(
    values: Iterable[Node], admits: Callable[[Node], bool] = lambda _: True
) -> set[Node]:
    """Return some values and all that use them, however indirectly, by way of admitted nodes."""
    found = set(pending := list(values))
    while pending:
        new = [user for user in pending.pop().usages if user not in found and admits(user)]
        found.update(new)
        pending += new
    return found


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def node(cls: type[N]) -> type[N]:
    """Make a slotted dataclass, compared by identity, whose fields typed `Node` are its inputs."""
    match_args = cls.__dict__.get("__match_args__")
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or dataclass writes one, slowly.
    cls = dataclass(eq=False, repr=False, slots=True, match_args=not match_args)(cls)
    cls.name = cls.__name__.removesuffix("Node")
    declared = fields(cls)  # type: ignore[arg-type]
    cls.field_types = {f.name: str(f.type) for f in declared}
    cls.defaults = {f.name: f.default for f in declared if not f.repr}
    if cls.inputs is Node.inputs:
        _check_edges(cls)
    cls._input_fields = tuple(name for name, t in cls.field_types.items() if t == "Node")
    cls._input_list_fields = tuple(name for name, t in cls.field_types.items() if t == "list[Node]")
    NODE_CLASSES[cls.name] = cls
    return cls


def _check_edges(cls: type[Node]) -> None:
    """Refuse a field that holds nodes or blocks in a form that the graph would overlook."""
    for name, type in cls.field_types.items():
        if re.search(r"Node\b|\bBlock\b", type) and type not in _EDGE_TYPES:
            raise TypeError(
                f"{cls.__name__}.{name} is typed {type}, but an edge must be one of "
                f"{', '.join(_EDGE_TYPES)}; for an optional input, use a list of at most one"
            )


class PureNode(Node):
    """A pure node's value depends on its fields alone, and computing it has no effect."""

    __slots__ = ()
    removable = True

    @property
    def speculatable(self) -> bool:
        return True

    def value_key(self) -> tuple[object, ...]:
        """Return a key that is equal for nodes of equal value."""
        values = [getattr(self, name) for name in self.field_types]
        return type(self), *(tuple(v) if isinstance(v, list) else v for v in values)


@node
class PhiNode(Node):
    """A phi takes the value that belongs to the predecessor from which its block was entered."""

    kind: JavaKind
    values: dict[Block, Node] = field(default_factory=dict)

    removable = True

    def infer_stamp(self) -> Stamp:
        stamps = [value.stamp for value in self.values.values() if value is not self]
        return reduce(Stamp.meet, stamps) if stamps else UNRESTRICTED[self.kind]

    def canonical(self) -> Node:
        others = {value for value in self.values.values() if value is not self}
        return others.pop() if len(others) == 1 else self

    def inputs(self) -> list[Node]:
        return list(self.values.values())

    def uses(self) -> Iterator[tuple[Node, Node]]:
        return ((value, source.terminator) for source, value in self.values.items())

    def map_inputs(self, change: Callable[[Node], Node]) -> None:
        self.values = {source: change(value) for source, value in self.values.items()}

    def set_value(self, source: Block, value: Node) -> None:
        if source in self.values:
            self.values[source].remove_usage(self)
        self.values[source] = value
        value.add_usage(self)

    def drop_value(self, source: Block) -> Node:
        value = self.values.pop(source)
        value.remove_usage(self)
        return value


class ControlNode(Node):
    """A control node ends a block. Its fields typed `Block` are its successors."""

    __slots__ = ()

    @property
    def successors(self) -> list[Block]:
        return []

    def map_successors(self, change: Callable[[Block], Block]) -> None:
        for name, type in self.field_types.items():
            if type == "Block":
                setattr(self, name, change(getattr(self, name)))
            elif type == "list[Block]":
                setattr(self, name, [change(block) for block in getattr(self, name)])
