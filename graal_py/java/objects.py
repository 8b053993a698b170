"""Parses the bytecodes for constants, arrays, fields, allocation, casts and monitors."""

from __future__ import annotations

from functools import partial

from graal_py.classfile.model import Bytecode, ClassRef, Constant, Number
from graal_py.errors import CompileError
from graal_py.graph.node import Node
from graal_py.java.bytecodes import KINDS, bytecode, number, typed
from graal_py.java.context import Context
from graal_py.java.frame import Frame, PathEnded
from graal_py.java.state import unverifiable
from graal_py.java.visibility import check_member, check_store, check_type
from graal_py.meta.exceptions import Reason
from graal_py.meta.heap import ConstantHeap
from graal_py.meta.kinds import BOOLEAN, BYTE, INT, OBJECT, JavaKind
from graal_py.meta.types import JavaField, JavaType
from graal_py.nodes import objects
from graal_py.nodes.convert import narrow
from graal_py.nodes.logic import IntegerBelowNode, IntegerLessThanNode, as_int
from graal_py.nodes.values import ObjectConstantNode, constant

MAX_ARRAY_LENGTH = INT.max - 2  # HotSpot's.


@bytecode("ldc")
def _load_constant(frame: Frame, instruction: Bytecode) -> None:
    frame.push(_constant(frame, instruction.operand))


def _constant(frame: Frame, value: Constant) -> Node:
    match value:
        case Number():
            return number(value)
        case str():
            return heap_value(frame.context.heap, OBJECT, frame.context.heap.intern(value))
        case ClassRef():
            type = _type(frame, value)
            if type.is_enum:  # EnumMap asks it for its constants.
                frame.initialize(type, for_statics=True)
            if frame.context.compilation and frame.is_user_code:  # For Array.newInstance.
                frame.context.heap.hub(type.array_type)
            return frame.mirror(type)
    hint = "use a lambda or a direct call"
    raise CompileError("cannot compile a method handle or a dynamic constant", hint=hint)


def _type(frame: Frame, reference: ClassRef) -> JavaType:
    type = frame.meta.lookup(reference.name)
    check_type(frame.method.holder, type)
    return type


def heap_value(heap: ConstantHeap, kind: JavaKind, value: int) -> Node:
    """Return the constant for a value as the heap holds it."""
    if kind is OBJECT and value:
        type = heap.type_of(value)
        return ObjectConstantNode(type, value, heap.length_of(value) if type.component else 0)
    return constant(kind.stack_kind, value)


def _check_bounds(frame: Frame, array: Node, index: Node) -> None:
    length = frame.b.add(objects.ArrayLengthNode(frame.null_check(array)))
    if not 0 <= index.stamp.low <= index.stamp.high < length.stamp.low:  # Tables have thousands.
        frame.guard(IntegerBelowNode(index, length), Reason.OUT_OF_BOUNDS, index, length)


@bytecode("arraylength")
def _array_length(frame: Frame, instruction: Bytecode) -> None:
    frame.push(objects.ArrayLengthNode(frame.null_check(frame.state.pop(OBJECT))))


@bytecode(*typed("ilfdabcs", "aload"))
def _load_element(frame: Frame, instruction: Bytecode) -> None:
    array, index = frame.state.pop_all([OBJECT, INT])
    _check_bounds(frame, array, index)
    frame.push(objects.LoadIndexedNode(KINDS[instruction.mnemonic[0]], array, index))


@bytecode(*typed("ilfdabcs", "astore"))
def _store_element(frame: Frame, instruction: Bytecode) -> None:
    kind = KINDS[instruction.mnemonic[0]]
    array, index, value = frame.state.pop_all([OBJECT, INT, kind])
    if kind is BYTE and array.stamp.type and array.stamp.type.name == "[Z":
        value = narrow(value, BOOLEAN)
    _check_bounds(frame, array, index)
    if kind is OBJECT:
        frame.guard(objects.CanStoreNode(array, value), Reason.ARRAY_STORE, value)
    frame.b.add(objects.StoreIndexedNode(kind, array, index, value))


def _field(frame: Frame, instruction: Bytecode) -> JavaField:
    field = frame.meta.field(instruction.operand)
    if field.is_static != instruction.mnemonic.endswith("static"):
        raise unverifiable(f"{instruction.mnemonic} does not suit {field}")
    check_member(frame.method.holder, frame.meta.lookup(instruction.operand.owner), field)
    frame.context.substitutions.check_field(field)
    return field


def _holder(frame: Frame, field: JavaField) -> Node:
    if not field.is_static:
        return frame.null_check(frame.state.pop(OBJECT))
    frame.initialize(field.holder, for_statics=True)
    return frame.mirror(field.holder)


@bytecode("getfield", "getstatic")
def _load_field(frame: Frame, instruction: Bytecode) -> None:
    field = _field(frame, instruction)
    if field.is_final and field.constant is not None:
        frame.push(_constant(frame, field.constant))
        return
    if field.name == "$assertionsDisabled" and field.holder.is_system:  # Spares the initialiser.
        frame.push(constant(INT, 1))
        return
    holder = _holder(frame, field)
    known = frame.parse.finals.value_of(holder, field, partial(_constant_field, frame, field))
    frame.push(known or objects.LoadFieldNode(holder, field))


def _constant_field(frame: Frame, field: JavaField, holder: Node) -> Node | None:
    value = load_field(frame.context, holder, field)
    return None if isinstance(value, objects.LoadFieldNode) else frame.b.add(value)


def load_field(context: Context, holder: Node, field: JavaField) -> Node:
    """Return a loose node for a field's value, which is a constant if it can never change."""
    compilation, heap = context.compilation, context.heap
    is_constant = field.is_final and compilation and compilation.initializer.is_constant(field)
    if is_constant and isinstance(holder, ObjectConstantNode):
        value = heap.read(field.kind, holder.value + heap.field_offset(field))
        return heap_value(heap, field.kind, value)
    return objects.LoadFieldNode(holder, field)


@bytecode("putfield", "putstatic")
def _store_field(frame: Frame, instruction: Bytecode) -> None:
    field = _field(frame, instruction)
    check_store(frame.method.holder, field)
    if field.is_static and frame.context.compilation:
        if field.is_final:  # Its loads are folded.
            raise CompileError(
                f"cannot set {field} after its initialiser", hint="do not make it final"
            )
        frame.context.compilation.initializer.note_store(field)
    value = narrow(frame.state.pop(field.kind), field.kind)
    holder, value = _holder(frame, field), frame.b.add(value)
    frame.b.add(objects.StoreFieldNode(holder, field, value))
    frame.parse.finals.note_store(holder, field, value)


def _instantiate(frame: Frame, name: ClassRef) -> JavaType:
    type = _type(frame, name)
    if not type.is_concrete:
        raise unverifiable(f"{type} is abstract")
    frame.context.substitutions.check_class(type, "<init>", frame.method.holder)
    frame.initialize(type)
    if frame.context.compilation:
        frame.context.compilation.world.add(type)
    return type


@bytecode("new")
def _new_instance(frame: Frame, instruction: Bytecode) -> None:
    frame.push(objects.NewInstanceNode(_instantiate(frame, instruction.operand)))


@bytecode("newarray")
def _new_array(frame: Frame, instruction: Bytecode) -> None:
    length = frame.state.pop(INT)
    frame.guard(IntegerLessThanNode(constant(INT, -1), length), Reason.NEGATIVE_ARRAY_SIZE, length)
    limit = constant(INT, MAX_ARRAY_LENGTH + 1)
    frame.guard(IntegerLessThanNode(length, limit), Reason.ARRAY_TOO_LARGE)
    frame.push(objects.NewArrayNode(_instantiate(frame, instruction.operand), length))


@bytecode("instanceof")
def _instance_of(frame: Frame, instruction: Bytecode) -> None:
    type = _type(frame, instruction.operand)
    frame.push(as_int(objects.InstanceOfNode(frame.state.pop(OBJECT), type)))


@bytecode("checkcast")
def _check_cast(frame: Frame, instruction: Bytecode) -> None:
    value, type = frame.state.pop(OBJECT), _type(frame, instruction.operand)
    frame.guard(objects.CanCastNode(value, type), Reason.CLASS_CAST, value, objects.HubNode(type))
    frame.state.push(value)


@bytecode("athrow")
def _throw(frame: Frame, instruction: Bytecode) -> None:
    frame.throw(frame.null_check(frame.state.pop(OBJECT)))
    raise PathEnded


@bytecode("monitorenter")
def _lock(frame: Frame, instruction: Bytecode) -> None:
    frame.lock(frame.null_check(frame.state.pop(OBJECT)))


@bytecode("monitorexit")
def _unlock(frame: Frame, instruction: Bytecode) -> None:
    frame.state.pop(OBJECT)
