"""Prints a graph as text, and parses it back. Source positions are only comments there."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from enum import Enum
from sys import modules
from typing import Any

from graal_py.classfile.model import MemberRef
from graal_py.graph.graph import Block, Graph
from graal_py.graph.node import NODE_CLASSES, Node, PhiNode
from graal_py.meta.access import MetaAccess
from graal_py.meta.kinds import VOID
from graal_py.meta.types import JavaField, JavaMethod, JavaType

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|#.*|[\[\]]|[^\s\[\]]+')

Symbol = JavaType | JavaField | JavaMethod


def number_nodes(graph: Graph) -> dict[Node | Block, str]:
    """Give each block and node the name that it has in the text."""
    blocks = graph.blocks()
    nodes = [node for block in blocks for node in block.nodes()]
    names: dict[Node | Block, str] = {block: f"b{i}" for i, block in enumerate(blocks)}
    ordered = sorted(nodes, key=lambda node: node.kind is VOID)  # Values get the low numbers.
    return names | {node: f"v{i}" for i, node in enumerate(ordered)}


def _quote(symbol: Symbol) -> str:
    if isinstance(symbol, JavaType):
        return json.dumps(symbol.descriptor)
    return json.dumps(f"{symbol.holder.name}.{symbol.name}.{symbol.descriptor}")


def format_node(
    node: Node, names: dict[Node | Block, str], spell: Callable[[Symbol], str] = _quote
) -> str:
    """Print a node's operation and fields. Only the default spelling of symbols parses back."""
    values = {name: getattr(node, name) for name in node.field_types}
    shown = [value for name, value in values.items() if (name, value) not in node.defaults.items()]
    return " ".join([node.name, *(_format(value, names, spell) for value in shown)])


def format_graph(graph: Graph) -> str:
    names = number_nodes(graph)
    lines = []
    for block in graph.blocks():
        label, place = f"{names[block]}:", None
        for node in block.nodes():
            result = "" if node.kind is VOID else f"{names[node]} = "
            line = f"{label:3} {result}{format_node(node, names)}"
            frames = node.position.frames() if node.position else []
            if frames and frames[0].line and frames[0].location != place:
                place = frames[0].location
                line = f"{line:56} # {place.encode('unicode_escape').decode()}"
            lines.append(line)
            label = " " * len(label)
    return "\n".join(lines) + "\n"


def _format(value: object, names: dict[Node | Block, str], spell: Callable[[Symbol], str]) -> str:
    match value:
        case Node() | Block():
            return names[value]
        case list() | tuple():
            return f"[{' '.join(_format(item, names, spell) for item in value)}]"
        case dict():
            pairs = sorted(value.items(), key=lambda pair: int(names[pair[0]][1:]))
            return _format([item for pair in pairs for item in pair], names, spell)
        case Enum() if not isinstance(value, int):
            return value.name.lower()
        case JavaType() | JavaField() | JavaMethod():
            return spell(value)
    return json.dumps(value)


def parse_graph(text: str, meta: MetaAccess | None = None) -> Graph:
    """Build the graph that a text describes, or raise ValueError. `meta` resolves its symbols."""
    reader = _Reader(meta)
    try:
        for line in text.splitlines():
            reader.read_line([token for token in _TOKEN.findall(line) if token[0] != "#"])
        return reader.finish()
    except (KeyError, StopIteration) as error:
        raise ValueError(f"the graph's text lacks or misspells something: {error}") from error


class _Reader:
    def __init__(self, meta: MetaAccess | None) -> None:
        self._meta = meta
        self._graph = Graph()
        self._block = self._graph.entry
        self._blocks = {"b0": self._block}
        self._values: dict[str, Node] = {}
        self._phis: list[tuple[PhiNode, list[str]]] = []

    def read_line(self, tokens: list[str]) -> None:
        if tokens and tokens[0].endswith(":"):
            self._block = self._blocks.setdefault(tokens.pop(0)[:-1], Block())
        if not tokens:
            return
        result, tokens = (tokens[0], tokens[2:]) if tokens[1:2] == ["="] else ("", tokens)
        cls, rest = NODE_CLASSES[tokens[0]], iter(tokens[1:])
        if cls is PhiNode:  # Its values may be defined further down.
            node: Node = PhiNode(self._field(cls, "JavaKind", rest))
            assert isinstance(node, PhiNode)
            self._phis.append((node, list(rest)[1:-1]))
        else:
            fields = cls.field_types.items()
            node = cls(
                *[self._field(cls, t, rest) for name, t in fields if name not in cls.defaults],
                *map(json.loads, rest),
            )
        self._values[result] = self._block.insert(node)

    def finish(self) -> Graph:
        for phi, tokens in self._phis:
            for source, value in zip(tokens[::2], tokens[1::2], strict=True):
                phi.set_value(self._blocks[source], self._values[value])
        return self._graph

    def _field(self, cls: type[Node], type: str, tokens: Iterator[str]) -> Any:
        token = next(tokens)
        if sequence := re.fullmatch(r"(list|tuple)\[(\w+).*", type):
            items = list(iter(tokens.__next__, "]"))
            values = [self._field(cls, sequence[2], iter([item])) for item in items]
            return values if sequence[1] == "list" else tuple(values)
        if type == "Node":
            return self._values[token]
        if type == "Block":
            return self._blocks.setdefault(token, Block())
        if type in ("JavaType", "JavaField", "JavaMethod"):
            return self._resolve(type, json.loads(token))
        if type in ("int", "bool", "str"):
            return json.loads(token)
        return getattr(modules[cls.__module__], type)[token.upper()]

    def _resolve(self, type: str, name: str) -> Symbol:
        if self._meta is None:
            raise ValueError(f"{name} cannot be resolved without a class path")
        if type == "JavaType":
            return self._meta.type_of(name)
        resolve = self._meta.field if type == "JavaField" else self._meta.method
        return resolve(MemberRef(*name.split(".")))
