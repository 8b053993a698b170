"""Says how a kernel on a mirror does without the thread and the workspace of one in place."""

from __future__ import annotations

from graal_py.meta.kinds import LONG, OBJECT
from graal_py.nodes.logic import as_int
from graal_py.nodes.values import constant
from graal_py.replacements.registry import Plugin
from graal_py_hotspot_hsail.jvm.inplace.classes import NATIVES
from graal_py_hotspot_hsail.jvm.inplace.nodes import AddressOfNode
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.mirror.phases.translation import is_in_scratch
from graal_py_hotspot_hsail.jvm.shortcuts import SEGMENTS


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
    }
