"""Lets a kernel work on primitive arrays where they lie, as an address and a length.

Such an array has no header, so the kernel may only index it, measure it, compare it and choose
between it and others of its kind. Anything more puts all arguments of that element type in the
heap, since two of them may be one array.
"""

from __future__ import annotations

from graal_py.graph.graph import Graph, Parameter
from graal_py.graph.node import Node, PhiNode
from graal_py.graph.stamps import descriptor_stamp
from graal_py.java.world import World
from graal_py.launch_facts import ALIGNMENT, LaunchFacts
from graal_py.meta.kinds import BOOLEAN, BYTE, INT, LONG, OBJECT
from graal_py.meta.types import JavaType
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.integer import AndNode
from graal_py.nodes.logic import ConditionalNode, IsNullNode, ObjectEqualsNode, equals
from graal_py.nodes.memory import ANY_LOCATION, READ_ONLY_LOCATION
from graal_py.nodes.objects import (
    ArrayLengthNode,
    LoadIndexedNode,
    StoreIndexedNode,
    UpdateIndexedNode,
)
from graal_py.nodes.values import NullConstantNode, ObjectParameterNode, ParameterNode, constant
from graal_py.program import Program, Unit
from graal_py_hotspot_hsail.compiler.nodes import LengthParameterNode
from graal_py_hotspot_hsail.compiler.phases.atomics import lower_update, only_accumulate
from graal_py_hotspot_hsail.compiler.phases.lowering import lower_element_access
from graal_py_hotspot_hsail.compiler.signature import Signature, length_slot

Choice = PhiNode | ConditionalNode


def flatten_array_arguments(
    program: Program, signatures: dict[Unit, Signature], facts: LaunchFacts | None, graph: Graph
) -> None:
    """Decide how each of a kernel's arguments travels, and start its Signature with that."""
    if not graph.is_kernel:
        return
    unit, context = program.unit_of(graph), program.context
    *declared, item = unit.method.parameters
    descriptors = declared if item == "I" else [*declared, f"[{item}"]
    types = [descriptor_stamp(context.meta, descriptor).type for descriptor in descriptors]
    signature = signatures[unit] = Signature()
    signature.integers = [p.index for p in graph.nodes(ParameterNode) if p.kind.is_integer]
    _flatten_all(graph, program.world, types, signature, facts)
    for index, type in enumerate(types):
        if type and index not in signature.flat_arrays:
            context.heap.hub(type)


def _flatten_all(
    graph: Graph,
    world: World,
    types: list[JavaType | None],
    signature: Signature,
    facts: LaunchFacts | None,
) -> None:
    """Flatten the arrays that allow it. `types` has each reference parameter's type, by index."""
    nodes = {node.index: node for node in graph.nodes(ObjectParameterNode)}
    for type in dict.fromkeys(filter(None, types)):
        if not type.component or type.component.kind is OBJECT or type in world.shared_arrays:
            continue
        if any(
            other is not None and other is not type and _may_hold(world, other, type)
            for other in types
        ):
            continue
        indices = [index for index, other in enumerate(types) if other is type]
        parameters = [nodes[index] for index in indices if index in nodes]
        web = _aliases(parameters)
        if all(_is_plain(value, web) for value in web):
            signature.flat_arrays |= dict.fromkeys(indices, type.component.kind)
            for index in indices:
                length = Parameter(f"{graph.parameters[index].name}.length", INT)
                graph.add_parameter(length_slot(index), length)
            signature.written_arrays |= {p.index for p in parameters if _is_written(p)}
            if type.component.kind is BOOLEAN:
                _normalize_booleans(graph, web)
            _flatten(graph, web, _locations(parameters, web, signature, facts), facts)
    parameters_now, graph.parameters = graph.parameters, {}
    for index in range(len(types)):  # Each length goes right after its array.
        for each in (index, graph.added.get(length_slot(index), index)):
            graph.parameters[each] = parameters_now[each]


def _may_hold(world: World, parameter: JavaType, array: JavaType) -> bool:
    """Tell whether the same array could be passed as, or inside, another parameter."""
    declared = [parameter]
    for type in declared:
        if array.is_subtype_of(type):
            return True
        for actual in world.subtypes(type) if type.name != "java/lang/String" else ():
            descriptors = [actual.component.descriptor] if actual.component else []
            descriptors += [field.descriptor for field in actual.instance_fields]
            inner = dict.fromkeys(descriptor_stamp(type.meta, d).type for d in descriptors)
            declared += [t for t in inner if t and t not in declared]
    return False


def _aliases(parameters: list[ObjectParameterNode]) -> dict[Node, None]:
    web: list[Node] = [*parameters]
    found = dict.fromkeys(web)
    for value in web:
        web += [user for user in value.usages if isinstance(user, Choice) and user not in found]
        found |= dict.fromkeys(web[len(found) :])
    return found


def _is_plain(value: Node, web: dict[Node, None]) -> bool:
    if isinstance(value, Choice):
        arms = [arm for arm in value.inputs() if arm.kind is OBJECT]
        if not all(arm in web or isinstance(arm, NullConstantNode) for arm in arms):
            return False
    accesses = LoadIndexedNode | UpdateIndexedNode
    uses = Choice | ArrayLengthNode | accesses | IsNullNode | ObjectEqualsNode
    return all(
        isinstance(user, uses) or (isinstance(user, StoreIndexedNode) and user.value is not value)
        for user in value.usages
    )


def _is_written(parameter: ObjectParameterNode) -> bool:
    aliases = _aliases([parameter])
    writing = StoreIndexedNode | UpdateIndexedNode
    return any(isinstance(user, writing) for alias in aliases for user in alias.usages)


def _locations(
    parameters: list[ObjectParameterNode],
    web: dict[Node, None],
    signature: Signature,
    facts: LaunchFacts | None,
) -> dict[Node, int]:
    """Give each array a location, which it shares with those that may be the same array.

    Two arguments are one array or do not overlap, and none lies in the heap.
    """
    apart = facts and facts.distinct and len(web) == len(parameters)
    locations: dict[Node, int] = {}
    for group in ([p] for p in parameters) if apart else [parameters] if parameters else ():
        read_only = facts and signature.written_arrays.isdisjoint(p.index for p in group)
        location = READ_ONLY_LOCATION if read_only else ANY_LOCATION + 1 + group[0].index
        locations |= dict.fromkeys(group if apart else web, location)
    return locations


def _normalize_booleans(graph: Graph, web: dict[Node, None]) -> None:
    """Make each load give 0 or 1. To NumPy and its kin, any byte but 0 is true."""
    for load in [user for array in web for user in array.usages]:
        if isinstance(load, LoadIndexedNode):
            byte = LoadIndexedNode(BYTE, load.array, load.index)
            truth = ConditionalNode(equals(byte, 0), constant(INT, 0), constant(INT, 1))
            graph.replace(load, Builder.at(graph, load).add(truth))


def _flatten(
    graph: Graph, web: dict[Node, None], locations: dict[Node, int], facts: LaunchFacts | None
) -> None:
    lengths: dict[Node, Node] = {}
    zero = Builder(graph, graph.entry).constant(INT, 0)
    for value in graph.nodes(Node):  # A select comes after its arms.
        if value in web:
            match value:
                case ObjectParameterNode(index=index):
                    lengths[value] = Builder.at(graph, value).add(
                        LengthParameterNode(INT, graph.added[length_slot(index)])
                    )
                case ConditionalNode(condition, x, y):
                    choice = ConditionalNode(condition, lengths.get(x, zero), lengths.get(y, zero))
                    lengths[value] = Builder.at(graph, value).add(choice)
                case _:
                    lengths[value] = value.home.add_phi(PhiNode(INT))
    relaxed = only_accumulate(web)
    for value, length in lengths.items():
        if isinstance(value, PhiNode) and isinstance(length, PhiNode):
            for source, arm in value.values.items():
                length.set_value(source, lengths.get(arm, zero))
        for user in list(value.usages):
            if isinstance(user, ArrayLengthNode):
                graph.replace(user, length)
            elif isinstance(user, LoadIndexedNode | StoreIndexedNode):
                b, base = Builder.at(graph, user), value
                if facts and facts.aligned:  # This changes nothing, but now a finalizer knows.
                    base = AndNode(ReinterpretNode(value, LONG), constant(LONG, -ALIGNMENT))
                access = lower_element_access(user, base, user.element.size, 0)
                access.location = locations[value]
                graph.replace(user, b.add(access))
            elif isinstance(user, UpdateIndexedNode):
                update = lower_update(user, value, 0)
                update.relaxed = relaxed
                graph.replace(user, Builder.at(graph, user).add(update))
