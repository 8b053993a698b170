"""Tells whether a kernel synchronises with other threads, which fixes the order of its accesses."""

from __future__ import annotations

from graal_py.graph.node import Node
from graal_py.nodes.memory import AtomicNode, MembarNode, ReadNode, WriteNode
from graal_py.nodes.objects import LoadFieldNode, StoreFieldNode
from graal_py.program import Program


def may_acquire(program: Program) -> bool:
    """Tell whether a work-item could learn that another thread has written something."""
    return any(not isinstance(node, StoreFieldNode | WriteNode) for node in _synchronizing(program))


def may_release(program: Program) -> bool:
    """Tell whether another thread could learn that a work-item has written something."""
    return any(not isinstance(node, LoadFieldNode | ReadNode) for node in _synchronizing(program))


def _synchronizing(program: Program) -> list[Node]:
    return [n for unit in program.units() for n in unit.graph.nodes(Node) if _synchronizes(n)]


def _synchronizes(node: Node) -> bool:
    match node:
        case LoadFieldNode(_, field) | StoreFieldNode(_, field):
            return field.is_volatile
        case ReadNode() | WriteNode():
            return node.volatile
        case AtomicNode():
            return not node.relaxed
    return isinstance(node, MembarNode)
