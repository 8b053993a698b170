"""Parses the bytecodes that call, with their binding, substitution and inlining."""

from __future__ import annotations

from functools import reduce

from graal_py.classfile.model import Bytecode, MemberRef
from graal_py.errors import CompileError
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.java.bytecodes import KINDS, bytecode
from graal_py.java.evaluation import evaluate, has_constant_pattern
from graal_py.java.frame import Frame, PathEnded, RefusalError
from graal_py.java.inlining import most_targets, should_inline
from graal_py.java.recursion import inline_as_loop, may_become_loop
from graal_py.java.state import merge_values, unverifiable
from graal_py.java.streams import PACKAGE, is_stream_part, stream_source
from graal_py.java.var_handles import is_access
from graal_py.java.visibility import check_call_site, check_member, check_receiver
from graal_py.java.world import Targets
from graal_py.meta.kinds import VOID, kind_of
from graal_py.meta.types import JavaMethod, JavaType, Provenance
from graal_py.nodes.calls import (
    ExceptionObjectNode,
    ExceptionPendingNode,
    InvokeNode,
    VirtualInvokeNode,
)
from graal_py.nodes.control import IfNode, IntegerSwitchNode, TrapNode
from graal_py.nodes.logic import IntegerEqualsNode, LogicOrNode
from graal_py.nodes.objects import HubNode, LoadHubNode


def _pop_arguments(frame: Frame, method: JavaMethod) -> list[Node]:
    arguments = frame.state.pop_all([kind_of(parameter) for parameter in method.parameters])
    if not method.is_static:
        frame.null_check(arguments[0])
    return arguments


def _push_result(frame: Frame, result: Node | None) -> None:
    if result and result.kind is not VOID:
        frame.state.push(result)


def _call_from_stack(frame: Frame, method: JavaMethod) -> None:
    arguments = _pop_arguments(frame, method)
    if result := call(frame, method, arguments):
        frame.parse.finals.note_result(method, arguments, result)
    _push_result(frame, result)


def _resolve(frame: Frame, instruction: Bytecode) -> JavaMethod:
    reference: MemberRef = instruction.operand
    owner = frame.meta.lookup(reference.owner)
    frame.context.substitutions.check_call(owner, reference.name, frame.method.holder)
    method = frame.meta.method(reference)
    if method.is_static != (instruction.mnemonic == "invokestatic"):
        raise unverifiable(f"{instruction.mnemonic} does not suit {method}")
    check_member(frame.method.holder, owner, method)
    return method


@bytecode("invokestatic")
def _invoke_static(frame: Frame, instruction: Bytecode) -> None:
    method = _resolve(frame, instruction)
    frame.initialize(method.holder)
    _call_from_stack(frame, method)


@bytecode("invokespecial")
def _invoke_special(frame: Frame, instruction: Bytecode) -> None:
    method, parent = _resolve(frame, instruction), frame.method.holder.superclass
    named = frame.meta.lookup(instruction.operand.owner)
    if method.name != "<init>" and parent and named in parent.superclasses():
        method = parent.find_method(method.name, method.descriptor) or method
    _call_from_stack(frame, method)


@bytecode("invokevirtual", "invokeinterface")
def _invoke_virtual(frame: Frame, instruction: Bytecode) -> None:
    if is_access(instruction.operand):
        _call_from_stack(frame, frame.context.linker.variable_access(instruction.operand))
        return
    method, named = _resolve(frame, instruction), frame.meta.lookup(instruction.operand.owner)
    check_receiver(frame.method.holder, named, instruction.mnemonic == "invokeinterface")
    _push_result(frame, _call_virtual(frame, method, named, _pop_arguments(frame, method)))


@bytecode("invokedynamic")
def _invoke_dynamic(frame: Frame, instruction: Bytecode) -> None:
    caller, site = frame.method.holder, instruction.operand
    check_call_site(caller, site)
    _call_from_stack(frame, frame.context.linker.call_site(caller, site))


@bytecode("multianewarray")
def _new_arrays(frame: Frame, instruction: Bytecode) -> None:
    type, dimensions = instruction.operand
    _call_from_stack(frame, frame.context.linker.array_allocator(type.name, dimensions))


@bytecode("frem", "drem")
def _float_remainder(frame: Frame, instruction: Bytecode) -> None:
    descriptor = "({0}{0}){0}".format(KINDS[instruction.mnemonic[0]].letter)
    routine = MemberRef("graalpy/lang/Remainder", "remainder", descriptor)
    _call_from_stack(frame, frame.meta.method(routine))


def _call_virtual(
    frame: Frame, method: JavaMethod, named: JavaType, arguments: list[Node]
) -> Node | None:
    stamp, compilation = arguments[0].stamp, frame.context.compilation
    world = compilation.world if compilation and not compilation.world.is_open else None
    if world and frame.method.holder.is_system and not world.subtypes(named):
        # The JDK has special cases for many classes, of which a program makes few.
        frame.parse.assumptions.bound[method, named] = {}
        return _dispatch(frame, method, {}, arguments)
    if not method.can_be_overridden:
        return call(frame, method, arguments)
    receiver = stamp.type if stamp.type and stamp.type.is_subtype_of(named) else named
    if stamp.exact and receiver is not stamp.type:  # Verification lets anything be an interface.
        return _call_target(frame, method, None, arguments)
    if receiver.is_leaf or (stamp.exact and receiver is stamp.type):
        return _call_target(frame, method, receiver.select_method(method), arguments)
    if compilation is None:
        return _emit_invoke(frame, VirtualInvokeNode(method, arguments))
    targets = compilation.world.targets(method, receiver)
    if not world and _as_flow(frame, method) is not method:
        frame.parse.assumptions.bound[method, receiver] = targets
        return _start_flow(frame, method, targets.get(method, []), arguments[0])
    if len(targets) <= most_targets(frame):
        frame.parse.assumptions.bound[method, receiver] = targets
        return (_dispatch if world else _guess)(frame, method, targets, arguments)
    dispatcher = frame.context.linker.dispatcher(method, receiver)
    return _emit_invoke(frame, InvokeNode(dispatcher, arguments))


def _call_target(
    frame: Frame, method: JavaMethod, target: JavaMethod | None, arguments: list[Node]
) -> Node | None:
    if target is None:
        hint = "recompile the classes together"
        frame.end(TrapNode(f"the receiver's class does not implement {method}", hint))
    return call(frame, target, arguments)


def _dispatch(
    frame: Frame, method: JavaMethod, targets: Targets, arguments: list[Node]
) -> Node | None:
    """Call each target under a switch on the receiver's hub.

    The world is closed, so one target can be the default.
    """
    if not targets:
        frame.parse.traps.append(TrapNode(f"no class that implements {method} has an instance", ""))
        frame.end(frame.parse.traps[-1])
    arms = {target: Block() for target in targets}
    default = max(targets, key=lambda target: len(targets[target]))
    cases = {
        frame.context.heap.hub(type): arms[target]
        for target, types in targets.items()
        if target is not default
        for type in types
    }
    keys = tuple(sorted(cases))
    blocks = [*(cases[key] for key in keys), arms[default]]
    frame.b.end(IntegerSwitchNode(LoadHubNode(arguments[0]), keys, blocks))
    return _join_arms(frame, method, arms, arguments, [])


def _guess(
    frame: Frame, method: JavaMethod, targets: Targets, arguments: list[Node]
) -> Node | None:
    """Call each likely target under a test of the receiver's hub, and else call virtually."""
    arms: dict[JavaMethod | None, Block] = {target: Block() for target in targets if target}
    for target, arm in arms.items():
        _leave_if_among(frame, arguments[0], targets[target], arm)
    result = _emit_invoke(frame, VirtualInvokeNode(method, list(arguments)))
    fallback = frame.b.block, None if result.kind is VOID else result
    return _join_arms(frame, method, arms, arguments, [fallback])


def _leave_if_among(frame: Frame, value: Node, types: list[JavaType], target: Block) -> None:
    hub = frame.b.add(LoadHubNode(value))
    tests: list[Node] = [IntegerEqualsNode(hub, HubNode(type)) for type in types]
    frame.b.end(IfNode(reduce(LogicOrNode, tests), target, rest := Block()))
    frame.b.block = rest


def _as_flow(frame: Frame, method: JavaMethod) -> JavaMethod:
    is_own = frame.context.compilation and not frame.method.holder.is_system
    return stream_source(method, frame.position) if is_own else method


def _start_flow(
    frame: Frame, method: JavaMethod, heirs: list[JavaType], collection: Node
) -> Node | None:
    """Start one flow over a collection, whose class may not be among those that inherit `stream`.

    Another class's own stream supplies the elements. If that stream took the flow's place, nothing
    would be known of the stages after it.
    """
    ways: list[tuple[Block, Node | None]] = []
    if heirs:
        _leave_if_among(frame, collection, heirs, usual := Block())
        ways.append((usual, collection))
    stream = _emit_invoke(frame, VirtualInvokeNode(method, [collection]))
    elements = call(frame, frame.meta.routine(f"{PACKAGE}/Sources.elementsOf"), [stream])
    frame.b.block, merged = merge_values([*ways, (frame.b.block, elements)])
    assert merged is not None
    return call(frame, method, [merged])


def _join_arms(
    frame: Frame,
    method: JavaMethod,
    arms: dict[JavaMethod | None, Block],
    arguments: list[Node],
    results: list[tuple[Block, Node | None]],
) -> Node | None:
    """Call a target in each arm, and merge what they return with some other results."""
    for target, frame.b.block in arms.items():
        try:
            result = frame.refusing(_call_target, frame, method, target, arguments)
        except PathEnded:
            continue
        results.append((frame.b.block, result if kind_of(method.result) is not VOID else None))
    if not results:
        raise PathEnded
    frame.b.block, result = merge_values(results)
    return result


def call(frame: Frame, method: JavaMethod, arguments: list[Node]) -> Node | None:
    """Call exactly this method, in whichever way suits it."""
    substitutions = frame.context.substitutions
    method = _as_flow(frame, substitutions.redirect(method, frame.method))
    if plugin := substitutions.plugin(method):
        return frame.b.add(plugin(frame.b, *arguments))
    substitutions.check_method(method)
    if result := evaluate(frame, method, arguments):
        return None if method.name == "<init>" else result
    if not should_inline(frame, method, arguments):
        if (compilation := frame.context.compilation) and has_constant_pattern(method, arguments):
            method = compilation.world.calls.copy_for(method, arguments[not method.is_static :])
        return _emit_invoke(frame, InvokeNode(method, list(arguments)))  # Arms share the list.
    traps = len(frame.parse.traps)
    try:
        if may_become_loop(frame, method):
            return inline_as_loop(frame, method, arguments)
        return Frame(frame.parse, method, frame).run(arguments)
    except PathEnded:
        into_library = frame.is_user_code and method.holder.provenance is not Provenance.USER
        # A trap without a hint may yet give way, once the world has more classes.
        found = frame.parse.traps[traps:]
        is_certain = found and all(trap.hint for trap in found)
        if into_library and is_certain and not is_stream_part(method.holder):
            error = always_traps(method, found[0])
            raise RefusalError(error.reason, frame.position.frames(), error.hint) from None
        raise


def always_traps(method: JavaMethod, trap: TrapNode) -> CompileError:
    return CompileError(f"{method} cannot run on a device: {trap.message}", hint=trap.hint or None)


def _emit_invoke(frame: Frame, invoke: InvokeNode) -> Node:
    invoke.catches = frame.has_handlers
    frame.b.add(invoke)
    if invoke.catches:
        frame.branch(
            ExceptionPendingNode(), lambda: frame.throw(frame.b.add(ExceptionObjectNode()))
        )
    return invoke
