"""Turns calls of the native methods of `graalpy.vm` into nodes."""

from __future__ import annotations

from functools import partial

from graal_py.graph.node import Node
from graal_py.java.linker import Linker
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import INT, OBJECT
from graal_py.nodes.builder import Builder
from graal_py.nodes.calls import InvokeNode
from graal_py.nodes.objects import ArrayLengthNode, NewArrayNode, copy_element
from graal_py.nodes.values import WorkItemIdNode, constant
from graal_py.replacements.registry import Substitutions
from graal_py_hotspot_hsail.compiler.nodes import CallDepthNode, CurrentSiteNode, WorkItemRecordNode
from graal_py_hotspot_hsail.compiler.phases.lowering import object_at
from graal_py_hotspot_hsail.compiler.sites import CAUSE_CODES, CAUSE_MASK, Event
from graal_py_hotspot_hsail.memory.config import HeapHeader, HotSpotVMConfig, WorkItemRecord


def register_runtime(substitutions: Substitutions, config: HotSpotVMConfig, linker: Linker) -> None:
    plugins = substitutions.plugins
    for name, value in {
        "markOffset": config.mark_offset,
        "hashShift": config.hash_shift,
        "headerSize": config.header_size,
        "arrayLengthOffset": config.array_length_offset,
        "arrayBaseOffset": config.array_base_offset,
        "objectAlignment": config.object_alignment,
        "referenceSize": config.size_of(OBJECT),
        "hashCounter": HeapHeader.HASH_COUNTER,
        "site": WorkItemRecord.SITE,
        "firstArgument": WorkItemRecord.FIRST_ARGUMENT,
        "secondArgument": WorkItemRecord.SECOND_ARGUMENT,
        "exception": WorkItemRecord.EXCEPTION,
        "depth": WorkItemRecord.DEPTH,
        "callSites": WorkItemRecord.CALL_SITES,
        "causeMask": CAUSE_MASK,
        "trapCause": CAUSE_CODES[Event.TRAP],
        "unwindCause": CAUSE_CODES[Event.UNWIND],
    }.items():
        plugins[f"graalpy/vm/Layout.{name}"] = partial(_integer, value)

    def create_exception(b: Builder, *arguments: Node) -> Node:
        reasons = {CAUSE_CODES[reason]: reason for reason in Reason if reason.is_catchable}
        return InvokeNode(linker.exception_switch(reasons), list(arguments))

    work_item = "graalpy/vm/WorkItem"
    plugins[f"{work_item}.index"] = lambda b: WorkItemIdNode()
    plugins[f"{work_item}.record"] = lambda b: WorkItemRecordNode()
    plugins[f"{work_item}.callDepth"] = lambda b: CallDepthNode()
    plugins[f"{work_item}.currentSite"] = lambda b: CurrentSiteNode()
    plugins[f"{work_item}.objectAt"] = lambda b, base, offset: object_at(base, offset)
    plugins[f"{work_item}.createException"] = create_exception
    arrays = "graalpy/vm/Arrays"
    plugins[f"{arrays}.length"] = lambda b, array: ArrayLengthNode(array)
    plugins[f"{arrays}.areAlikeInKernel"] = _are_alike_in_kernel
    plugins[f"{arrays}.copyElement"] = _copy_element
    plugins[f"{arrays}.allocateLike"] = _allocate_like


def _integer(value: int, b: Builder) -> Node:
    return constant(INT, value)


def _are_alike_in_kernel(b: Builder, first: Node, second: Node) -> Node:
    type = first.stamp.type
    is_primitive = bool(type and type.component and type.element_kind is not OBJECT)
    return constant(INT, is_primitive and type is second.stamp.type and b.graph.is_kernel)


def _copy_element(b: Builder, source: Node, start: Node, target: Node, index: Node) -> Node:
    assert source.stamp.type is not None
    return copy_element(source.stamp.type, source, start, target, index)


def _allocate_like(b: Builder, array: Node) -> Node:
    assert array.stamp.type is not None
    return NewArrayNode(array.stamp.type, ArrayLengthNode(array))
