"""Compiles a dialect of Java to native functions that need no JVM, such as signal handlers.

A user need not have a C compiler, so this stands in for one. An object is a C structure in which
each field has eight bytes, and an array is a bare pointer to its elements. Nothing is allocated or
checked, and all static fields are constants. The class `C` has what Java cannot say.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Never, cast

from llvmlite import ir

from graal_py.classfile.jdk import JDK
from graal_py.classfile.library import library_classes
from graal_py.classfile.target import Target
from graal_py.graph.graph import Graph
from graal_py.graph.node import Node, node
from graal_py.graph.stamps import UNRESTRICTED, Stamp
from graal_py.java.context import Compilation, Context
from graal_py.java.linker import Linker
from graal_py.java.world import World
from graal_py.lir.lir import CallOp, Value
from graal_py.meta.access import MetaAccess
from graal_py.meta.heap import ConstantHeap
from graal_py.meta.kinds import LONG, OBJECT
from graal_py.meta.types import EntryPoint, JavaField, JavaMethod, JavaType
from graal_py.nodes import objects
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.memory import ReadNode, WriteNode
from graal_py.nodes.values import constant
from graal_py.phases.dead_code import remove_dead_code
from graal_py.phases.division import lower_division
from graal_py.phases.pipeline import ProgramTier, Tier
from graal_py.replacements import LIBRARY as STANDARD_LIBRARY
from graal_py.replacements.standard import standard_substitutions
from graal_py_hotspot_hsail.compiler.phases.lowering import lower_element_access
from graal_py_hotspot_hsail.compiler.pipeline import TIDY
from graal_py_hotspot_hsail.jvm.mirror import LIBRARY, PACKAGE
from graal_py_hsail.asm.instructions import Segment, Type
from graal_py_hsail.asm.module import Function, Variable
from graal_py_hsail.backend import HSAILBackend
from graal_py_hsail.devices.llvm.building import (
    I8,
    I32,
    I64,
    VOID,
    add_attribute,
    allocate,
    variable_type,
)
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from graal_py_hsail.devices.llvm.target import LLVMTarget, WorkItem
from graal_py_hsail.devices.llvm.toolchain import optimize
from graal_py_hsail.devices.llvm.translation import Translation
from graal_py_hsail.lir.generator import HSAILLIRGenerator
from graal_py_hsail.lir.target import HSAILTargetDescription

BASELINE = Processor("x86_64-unknown-linux-gnu", "x86-64", "")

_CALL = "call_c"
_CALL_WORDS = 12  # The function and its arguments. C ignores those that a function does not take.


@node
class CallCNode(Node):
    """Calls the C function at the first argument, with the others."""

    arguments: list[Node]

    def infer_stamp(self) -> Stamp:
        return UNRESTRICTED[LONG]


def load_classes(jdk: JDK) -> MetaAccess:
    own = library_classes(LIBRARY, jdk, [STANDARD_LIBRARY])
    return MetaAccess(jdk, [own, library_classes(STANDARD_LIBRARY, jdk)], Target(PACKAGE, []))


def field_offsets(structure: JavaType) -> dict[str, int]:
    return {field.name: LONG.size * index for index, field in enumerate(structure.instance_fields)}


def compile_object(meta: MetaAccess, exports: dict[str, JavaMethod], receiver: str) -> bytes:
    """Return an object file that has some methods as C functions, under the names given.

    Their `this` is the address of the symbol `receiver`, which the file's user supplies.
    """
    backend = _SystemBackend(meta)
    module = backend.compile("system", [EntryPoint(method, False) for method in exports.values()])
    result, *words = (Variable(f"%w{n}", Segment.ARG, Type.U64) for n in range(1 + _CALL_WORDS))
    module.imports[_CALL] = Function(_CALL, False, words, result)
    translation = _SystemTranslation(ModuleLayout(module), _SystemTarget())
    this = ir.GlobalVariable(translation.llvm, I8, receiver)
    for symbol, method in exports.items():
        _export(translation, symbol, module.functions[backend.function_name(method)], this)
    machine = BASELINE.machine()
    return bytes(machine.emit_object(optimize(translation.finish(), machine, level=2)))


def _export(translation: Translation, symbol: str, function: Function, this: ir.Value) -> None:
    result = variable_type(function.result) if function.result else VOID
    signature = ir.FunctionType(result, [*map(variable_type, function.parameters[1:])])
    b = ir.IRBuilder(ir.Function(translation.llvm, signature, symbol).append_basic_block())
    add_attribute(b.function, "nounwind")
    layout, item = (
        translation.layout,
        WorkItem(*(t(None) for t in translation.target.work_item_types)),
    )
    private = allocate(b, layout.stack_start, layout.alignment)
    item = item._replace(private=private, stack_top=I32(layout.stack_start))
    returned = translation.call(b, function.name, item, [b.ptrtoint(this, I64), *b.function.args])
    b.ret(returned) if function.result else b.ret_void()


def lower_structures(graph: Graph) -> None:
    """Turn accesses to fields and elements into reads and writes."""

    def offset(field: JavaField) -> int:
        return field_offsets(field.holder)[field.name]

    for access in graph.nodes(Node):
        match access:
            case objects.LoadFieldNode(holder, field):
                lowered: Node = ReadNode(field.kind, holder, offset(field))
            case objects.StoreFieldNode(holder, field, value):
                lowered = WriteNode(field.kind, holder, offset(field), value)
            case objects.LoadIndexedNode(kind, array) | objects.StoreIndexedNode(kind, array):
                size = LONG.size if kind is OBJECT else kind.size
                lowered = lower_element_access(access, array, size, 0)
            case _:
                continue
        graph.replace(access, Builder.at(graph, access).add(lowered))


class _NoRuntime:
    """Stands in for a heap and for an initialiser of classes. The dialect has no use for either."""

    def __init__(self) -> None:
        self.instantiated: dict[JavaType, None] = {}

    def use_class(self, type: JavaType) -> None:
        pass

    def prepare(self, type: JavaType, for_statics: bool) -> None:
        assert not type.initializer, type

    def is_constant(self, field: JavaField) -> bool:
        return False

    def note_store(self, field: JavaField) -> None:
        raise AssertionError(field)

    def evaluate(self, method: JavaMethod, arguments: tuple[int, ...], may_run: bool) -> None:
        pass


class _Structures(World):
    """In this world any class may have instances, and none has a subclass."""

    def subtypes(self, type: JavaType) -> list[JavaType]:
        return [type]


class _SystemBackend(HSAILBackend):
    def __init__(self, meta: MetaAccess) -> None:
        heap = cast(ConstantHeap, nothing := _NoRuntime())
        substitutions = standard_substitutions(heap)
        substitutions.plugins |= {
            f"{PACKAGE}/C.at": lambda b, address: ReinterpretNode(address, OBJECT),
            f"{PACKAGE}/C.addressOf": lambda b, value: ReinterpretNode(value, LONG),
            f"{PACKAGE}/C.call": _call,
        }
        # A program's first launch waits for this code, and LLVM inlines far quicker than we do.
        compilation = Compilation(nothing, _Structures(heap), False, inlines_runtime=False)
        tiers: list[Tier | ProgramTier] = [
            Tier("high", *TIDY, remove_dead_code),
            ProgramTier("closing"),
            Tier("lowering", lower_structures, lower_division, *TIDY, remove_dead_code),
        ]
        context = Context(meta, heap, substitutions, Linker(meta), compilation)
        super().__init__(context, HSAILTargetDescription(), tiers)

    def generator(self, graph: Graph) -> HSAILLIRGenerator:
        return _SystemLIRGenerator(graph, self.function_name)


def _call(b: Builder, *words: Node) -> Node:
    return CallCNode([*words, *(constant(LONG, 0) for _ in range(_CALL_WORDS - len(words)))])


class _SystemLIRGenerator(HSAILLIRGenerator):
    def emit_node(self, node: Node) -> Value | None:
        if not isinstance(node, CallCNode):
            return super().emit_node(node)
        result = self.new_variable(LONG)
        self.append(CallOp([result], [*map(self.operand, node.arguments)], _CALL))
        return result


class _SystemTarget(LLVMTarget):
    def barrier(self, *arguments: object, **named: object) -> Never:
        raise AssertionError("the dialect has no work-groups")

    shuffle = ballot = barrier


class _SystemTranslation(Translation):
    def call(
        self, b: ir.IRBuilder, name: str, work_item: WorkItem, arguments: Sequence[ir.Value]
    ) -> ir.Value:
        if name != _CALL:
            return super().call(b, name, work_item, arguments)
        pointer = ir.FunctionType(I64, [], var_arg=True).as_pointer()
        return b.call(b.inttoptr(arguments[0], pointer), arguments[1:])
