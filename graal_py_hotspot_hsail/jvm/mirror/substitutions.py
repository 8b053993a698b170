"""Gives a kernel on a mirror its work-groups, and stands in for the thread that it lacks."""

from __future__ import annotations

from functools import partial

from graal_py.graph.node import Node
from graal_py.java.streams import PACKAGE
from graal_py.meta.kinds import LONG, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ZeroExtendNode
from graal_py.nodes.groups import BallotNode, BarrierNode, GroupAddressNode, ShuffleNode
from graal_py.nodes.logic import LogicNegationNode, as_int, equals
from graal_py.nodes.memory import AddressNode, AtomicNode, HeapBaseNode, ReadNode, Update, WriteNode
from graal_py.nodes.values import ConstantNode, constant, logic_constant
from graal_py.replacements.registry import Plugin
from graal_py_hotspot_hsail.jvm.inplace.classes import NATIVES
from graal_py_hotspot_hsail.jvm.inplace.nodes import AddressOfNode
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.translation import AliasNode, is_in_scratch
from graal_py_hotspot_hsail.jvm.shortcuts import SEGMENTS

_PARTIAL = f"{PACKAGE}/Partial"
_GROUP_VARIABLE = 1
_GROUP_WORDS = GroupAddressNode.location(_GROUP_VARIABLE)


def mirror_plugins(workspace: Workspace) -> dict[str, Plugin]:
    return {
        # These words lead to HotSpot's own structures. A work-item stops when it follows one.
        "graalpy/vm/live/LiveLayout.fixed": lambda b, word: constant(LONG, 0),
        "graalpy/vm/live/Stops.isScratch": lambda b, value: as_int(
            is_in_scratch(workspace, AddressOfNode(value))
        ),
        # No thread runs the work-item, so it has no cell of an adder and no confined segment.
        f"{NATIVES}.thread": lambda b: constant(OBJECT, 0),
        f"{SEGMENTS}.thread": lambda b: constant(OBJECT, 0),
        f"{_PARTIAL}.shuffle": lambda b, value, lane: ShuffleNode(
            value, lane, logic_constant(False)
        ),
        f"{_PARTIAL}.barrier": lambda b: BarrierNode(),
        f"{_PARTIAL}.share": lambda b, length, index, value: WriteNode(
            LONG, _group_word(length, index), 0, value, False, _GROUP_WORDS
        ),
        f"{_PARTIAL}.shared": lambda b, length, index: ReadNode(
            LONG, _group_word(length, index), 0, False, _GROUP_WORDS
        ),
        f"{PACKAGE}/Compaction.ballot": lambda b, vote: BallotNode(
            LogicNegationNode(equals(vote, 0))
        ),
        f"{PACKAGE}/Compaction.claim": lambda b, count: AtomicNode(
            Update.ADD, LONG, HeapBaseNode(), workspace.layout["KEPT"], [count], relaxed=True
        ),
        f"{PACKAGE}/ExactPartial.accumulate": partial(_accumulate, workspace),
    }


def _group_word(length: ConstantNode, index: Node) -> Node:
    return GroupAddressNode(_GROUP_VARIABLE, LONG, length.value, index)


def _accumulate(workspace: Workspace, b: Builder, array: Node, index: Node, value: Node) -> Node:
    element = AliasNode(AddressNode(array, ZeroExtendNode(index), LONG.size))
    offset = workspace.layout["wordsOffset"]
    return AtomicNode(Update.ADD, LONG, element, offset, [value], relaxed=True)
