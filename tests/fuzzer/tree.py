"""Holds Java source as a tree that can be cut down and stay a valid, race-free, ending program."""

import re
from dataclasses import dataclass

# Locals and labels. Each name is declared once in a program, so no edit can bring it out of scope.
_LOCAL = re.compile(r"\b[vieL]\d+\b")
_WORD = re.compile(r"\w+")


@dataclass(eq=False)
class Node:
    """A piece of source, made of strings and nodes. It stays valid whatever fills its holes."""

    parts: list
    type: str | None = None  # Of an expression, or STATEMENT. Nodes of one type are exchangeable.
    declares: tuple = ()
    needed_by: str | None = None  # A name. The node is left out if nothing else mentions that.
    is_sealed: bool = False  # What is inside is free of races only there, and is never moved out.

    def descendants(self, edits):
        for part in () if self.is_sealed else self.parts:
            if isinstance(part, Node):
                yield (part := _resolve(part, edits))
                yield from part.descendants(edits)


STATEMENT = "statement"


def node(template, *holes, **attributes):
    """Make a node in which each `#` is the next hole: a string, a node or a list of them."""
    first, *texts = template.split("#")
    parts = [first]
    for hole, text in zip(holes, texts, strict=True):
        parts += [*hole, text] if isinstance(hole, list) else [hole, text]
    return Node([part if isinstance(part, Node) else str(part) for part in parts], **attributes)


def statement(template, *holes, **attributes):
    return node(template + "\n", *holes, type=STATEMENT, **attributes)


def commas(nodes):
    return [part for item in nodes for part in (", ", item)][1:]


def render(root, edits=None):
    """Return the source and its nodes, or None if `edits`, node to node, drop a needed name."""
    mentioned = set()
    while True:
        nodes = []
        text = "".join(_texts(root, edits or {}, mentioned, nodes))
        if (words := set(_WORD.findall(text))) <= mentioned:
            break
        mentioned |= words
    declared = {name for each in nodes for name in each.declares}
    return (_indent(text), nodes) if declared.issuperset(_LOCAL.findall(text)) else None


def _resolve(part, edits):
    while part in edits:
        part = edits[part]
    return part


def _texts(part, edits, mentioned, nodes):
    if isinstance(part, str):
        yield part
    elif (part := _resolve(part, edits)).needed_by is None or part.needed_by in mentioned:
        nodes.append(part)
        for inner in part.parts:
            yield from _texts(inner, edits, mentioned, nodes)


def _indent(text):
    lines, depth = [], 0
    for line in text.splitlines():
        lines.append("    " * (depth - line.startswith("}")) + line if line else "")
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"
