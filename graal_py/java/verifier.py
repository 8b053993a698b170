"""Verifies bytecode by type inference (JVMS 4.10.2), so that the parser can trust its input.

As in a JVM, the JDK's own classes are not verified. Stack maps are ignored: old classes have none.
"""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from graal_py.classfile.model import Bytecode, ClassRef, Dynamic, MemberRef, Number
from graal_py.errors import CompileError
from graal_py.java.blocks import BytecodeBlock
from graal_py.java.state import OperandStack, unverifiable
from graal_py.java.synthetic import OBJECT_TYPE, STRING_TYPE
from graal_py.meta.access import MissingClassError
from graal_py.meta.kinds import OBJECT, descriptor_of, kind_of, source_name, split_signature
from graal_py.meta.types import JavaMethod, SourcePosition

_THROWABLE = "Ljava/lang/Throwable;"
_LETTERS = dict(zip("ilfdabcs", (*"IJFD", OBJECT_TYPE, *"BCS"), strict=True))


@dataclass(frozen=True)
class _Unconstructed:
    descriptor: str
    bci: int | None  # Of its `new`. None for the `this` of a constructor.


class _ReturnAddress(NamedTuple):
    bci: int


# A primitive is its letter. A reference is the set of descriptors that it may have, which is empty
# for null: a merge then needs no common superclass, and so loads no class.
_Type = str | frozenset[str] | _Unconstructed | _ReturnAddress


def _simple_effects() -> dict[str, str]:
    """Tabulate what the simple bytecodes pop and push, as method descriptors."""
    effects = dict.fromkeys(("nop", "goto"), "()V") | {"switch": "(I)V", "lcmp": "(JJ)I"}
    for prefix, t in list(_LETTERS.items())[:4]:
        binary = "add sub mul div rem" + " and or xor" * (t in "IJ")
        effects |= {prefix + name: f"({t}{t}){t}" for name in binary.split()}
        if t in "IJ":
            effects |= {prefix + name: f"({t}I){t}" for name in ("shl", "shr", "ushr")}
        else:
            effects |= {prefix + name: f"({t}{t})I" for name in ("cmpl", "cmpg")}
        effects[f"{prefix}neg"] = f"({t}){t}"
        effects |= {f"{prefix}2{to}": f"({t}){_LETTERS[to]}" for to in "ilfdbcs"}
    for relation in ("eq", "ne", "lt", "ge", "gt", "le"):
        effects |= {f"if{relation}": "(I)V", f"if_icmp{relation}": "(II)V"}
    effects |= dict.fromkeys(("if_acmpeq", "if_acmpne"), f"({OBJECT_TYPE * 2})V")
    unary = ("ifnull", "ifnonnull", "monitorenter", "monitorexit")
    effects |= dict.fromkeys(unary, f"({OBJECT_TYPE})V")
    return effects | {"instanceof": f"({OBJECT_TYPE})I", "athrow": f"({_THROWABLE})V"}


_SIMPLE_EFFECTS = _simple_effects()


def verify_bytecode(method: JavaMethod, entry: BytecodeBlock) -> None:
    """Raise CompileError at the first bytecode that a JVM would reject.

    It also settles where each `ret` goes, which only the types of the locals tell.
    """
    verifier = _Verifier(method)
    try:
        verifier.run(entry)
    except CompileError as error:
        raise SourcePosition(method, verifier.bci).error(error.reason, error.hint) from error


@lru_cache(maxsize=4096)
def _type_of(descriptor: str) -> _Type:
    kind = kind_of(descriptor).stack_kind
    return frozenset((descriptor,)) if kind is OBJECT else kind.letter


def _describe(type: _Type | None) -> str:
    match type:
        case str():
            return source_name(type)
        case frozenset():
            return " or ".join(sorted(map(source_name, type))) or "null"
        case _Unconstructed(descriptor):
            return f"an unconstructed {source_name(descriptor)}"
    return "a return address" if type else "no value"


def _merge(a: _Type | None, b: _Type | None) -> _Type | None:
    if isinstance(a, frozenset) and isinstance(b, frozenset):
        return a | b
    return a if a == b else None


@dataclass
class _State(OperandStack[_Type]):
    locals: dict[int, _Type]


class _Verifier:
    def __init__(self, method: JavaMethod) -> None:
        assert method.code is not None
        self.bci = 0
        self._method = method
        self._code = method.code
        self._holder = method.holder
        self._state = _State([], {})
        self._states: dict[BytecodeBlock, _State] = {}
        self._queue: list[tuple[int, BytecodeBlock]] = []
        self._queued: set[BytecodeBlock] = set()

    def run(self, entry: BytecodeBlock) -> None:
        slot = 0
        for descriptor in self._method.parameters:
            self._store(slot, _type_of(descriptor))
            slot += kind_of(descriptor).slots
        if self._method.name == "<init>" and self._holder.superclass:
            self._store(0, _Unconstructed(self._holder.descriptor, None))
        self._flow(entry, [])
        while self._queue:
            block = heapq.heappop(self._queue)[1]
            self._queued.remove(block)
            start = self._states[block]
            self._state, self.bci = _State([], dict(start.locals)), block.instructions[0].bci
            for handler, target in block.handlers:  # No block that has them stores to a local.
                self._push(descriptor_of(handler.catch_type) if handler.catch_type else _THROWABLE)
                self._flow(target, [self._pop(_THROWABLE)])
            self._state.stack = list(start.stack)
            for instruction in block.instructions:
                self.bci = instruction.bci
                self._step(instruction, block)
                if len(self._state.stack) > self._code.max_stack:
                    raise unverifiable("the operand stack overflows")
            for target in block.targets:
                self._flow(target, self._state.stack)

    def _flow(self, target: BytecodeBlock, stack: list[_Type | None]) -> None:
        live = {s: t for s, t in self._state.locals.items() if target.live_locals >> s & 1}
        state = _State(list(stack), live)
        if known := self._states.get(target):
            state.stack = list(map(_merge, stack, known.stack))
            if len(stack) != len(known.stack) or state.stack.count(None) != stack.count(None):
                raise unverifiable("paths meet with different operand stacks")
            merged = {slot: _merge(type, known.locals.get(slot)) for slot, type in live.items()}
            state.locals = {slot: type for slot, type in merged.items() if type is not None}
        if state != known:
            self._states[target] = state
            if target not in self._queued:
                self._queued.add(target)
                heapq.heappush(self._queue, (target.order, target))

    def _step(self, instruction: Bytecode, block: BytecodeBlock) -> None:
        _, name, operand, _ = instruction
        if effect := _SIMPLE_EFFECTS.get(name):
            self._apply(effect)
        elif name[1:] in ("load", "store"):
            self._move_local(_LETTERS[name[0]], name[1:] == "load", operand)
        elif name[1:] in ("aload", "astore"):
            self._access_element(_LETTERS[name[0]], name[1:] == "aload")
        elif name.endswith("return"):
            self._return(name)
        elif name.startswith("invoke"):
            self._invoke(name, operand)
        elif name.startswith(("get", "put")):
            self._access_field(name, operand)
        elif name.startswith(("pop", "dup", "swap")):
            self._state.shuffle(name)
        else:
            self._step_other(instruction, block)

    def _step_other(self, instruction: Bytecode, block: BytecodeBlock) -> None:
        stack = self._state.stack
        match instruction.mnemonic, instruction.operand:
            case "aconst_null", _:
                stack.append(frozenset())
            case "ldc", Number(descriptor) | Dynamic(descriptor=descriptor):
                self._push(descriptor)
            case "ldc", str():
                self._push(STRING_TYPE)
            case "ldc", ClassRef():
                self._push("Ljava/lang/Class;")
            case "ldc", _:  # The parser refuses method handles and types.
                stack.append(frozenset())
            case "iinc", (slot, _):
                self._check(self._state.locals.get(slot), "I")
            case "new", ClassRef(name) if not name.startswith("["):
                type = descriptor_of(name)
                stack.append(
                    _type_of(type) if self._holder.hidden else _Unconstructed(type, self.bci)
                )
            case "newarray", ClassRef(name):
                self._apply(f"(I){name}")
            case "multianewarray", (ClassRef(name), count) if 0 < count <= name.count("["):
                self._apply(f"({'I' * count}){name}")
            case "checkcast", ClassRef(name):
                self._apply(f"({OBJECT_TYPE}){descriptor_of(name)}")
            case "arraylength", _:
                self._pop_array(None)
                self._push("I")
            case "jsr", _:
                stack.append(_ReturnAddress(block.targets[0].returns_to[-1]))
            case "ret", slot:
                address = self._state.locals.get(slot)
                if not isinstance(address, _ReturnAddress) or address.bci not in block.returns_to:
                    raise unverifiable("a ret has no single return address")
                block.targets = [t for t in block.targets if t.instructions[0].bci == address.bci]
            case name, _:
                raise unverifiable(f"this {name} is malformed")

    def _apply(self, effect: str) -> None:
        parameters, result = split_signature(effect)
        for descriptor in reversed(parameters):
            self._pop(descriptor)
        self._push(result)

    def _push(self, descriptor: str) -> None:
        self._state.stack += [_type_of(descriptor), None][: kind_of(descriptor).slots]

    def _pop(self, descriptor: str) -> _Type:
        return self._check(self._state.pop_slots(kind_of(descriptor).slots)[0], descriptor)

    def _check(self, found: _Type | None, wanted: str) -> _Type:
        if found == wanted and wanted in "IJFD":
            return wanted
        if isinstance(found, frozenset) and kind_of(wanted) is OBJECT:
            fits = all(self._is_assignable(descriptor, wanted) for descriptor in found)
        else:
            fits = found == _type_of(wanted)
        if found is None or not fits:
            raise unverifiable(f"expected {source_name(wanted)}, found {_describe(found)}")
        return found

    def _is_assignable(self, source: str, target: str) -> bool:
        """Tell whether a value of one type may stand where another is wanted.

        Any object passes for an interface, and the casts that hidden code omits cannot fail.
        """
        if target in (source, OBJECT_TYPE) or self._holder.hidden:
            return True
        if target[0] == "[":
            both_hold_references = source[0] == "[" and source[1] in "L[" and target[1] in "L["
            return both_hold_references and self._is_assignable(source[1:], target[1:])
        try:
            wanted = self._holder.meta.type_of(target)
            return wanted.is_interface or self._holder.meta.type_of(source).is_subtype_of(wanted)
        except MissingClassError:  # It has no instances, and code that uses its members is refused.
            return True

    def _store(self, slot: int, type: _Type) -> None:
        locals, width = self._state.locals, 2 if type in ("J", "D") else 1
        if slot + width > self._code.max_locals:
            raise unverifiable(f"the method has no room for local variable {slot}")
        if locals.get(slot - 1) in ("J", "D"):
            del locals[slot - 1]
        locals.pop(slot + width - 1, None)
        locals[slot] = type

    def _move_local(self, descriptor: str, is_load: bool, slot: int) -> None:
        """Check a load or store of a local, which may hold an object not yet constructed."""
        state, width = self._state, kind_of(descriptor).slots
        type = state.locals.get(slot) if is_load else state.pop_slots(width)[0]
        exempt = _Unconstructed if is_load else _Unconstructed | _ReturnAddress
        if not (descriptor == OBJECT_TYPE and isinstance(type, exempt)):
            self._check(type, descriptor)
        assert type is not None
        if is_load:
            state.stack += [type, None][:width]
        else:
            self._store(slot, type)

    def _pop_array(self, element: str | None) -> frozenset[str]:
        """Pop an array, and return the types that its elements may have."""
        found = self._pop(OBJECT_TYPE)
        assert isinstance(found, frozenset)
        letters = {None: "ZBCSIJFDL[", "B": "ZB", OBJECT_TYPE: "L["}.get(element, element or "")
        if not all(array[0] == "[" and array[1] in letters for array in found):
            wanted = f"{source_name(element)}[]" if element else "an array"
            raise unverifiable(f"expected {wanted}, found {_describe(found)}")
        return frozenset(array[1:] for array in found)

    def _access_element(self, element: str, is_load: bool) -> None:
        self._apply("(I)V" if is_load else f"(I{element})V")
        elements = self._pop_array(element)
        if is_load and element == OBJECT_TYPE:
            self._state.stack.append(elements)
        elif is_load:
            self._push(element)

    def _access_field(self, mnemonic: str, field: MemberRef) -> None:
        if kind_of(field.descriptor).slots == 0:
            raise unverifiable(f"the field {field.name} is void")
        if mnemonic.startswith("put"):
            self._pop(field.descriptor)
        owner = descriptor_of(field.owner)
        # A constructor may set its class's own fields before it calls the superclass's.
        if mnemonic == "putfield" and self._state.stack[-1:] == [_Unconstructed(owner, None)]:
            self._state.stack.pop()
        elif mnemonic.endswith("field"):
            self._pop(owner)
        if mnemonic.startswith("get"):
            self._push(field.descriptor)

    def _invoke(self, mnemonic: str, target: MemberRef | Dynamic) -> None:
        parameters, result = split_signature(target.descriptor)
        for descriptor in reversed(parameters):
            self._pop(descriptor)
        if isinstance(target, MemberRef) and target.name.startswith("<"):
            if (mnemonic, target.name, result) != ("invokespecial", "<init>", "V"):
                raise unverifiable(f"{mnemonic} may not call {target.name}")
            self._construct(descriptor_of(target.owner))
        elif isinstance(target, MemberRef) and mnemonic != "invokestatic":
            self._pop(descriptor_of(target.owner))
        self._push(result)

    def _construct(self, owner: str) -> None:
        state, parent = self._state, self._holder.superclass
        (receiver,) = state.pop_slots(1)
        if self._holder.hidden:
            return
        is_super = parent and (receiver, owner) == (
            _Unconstructed(self._holder.descriptor, None),
            parent.descriptor,
        )
        if not isinstance(receiver, _Unconstructed) or not (
            receiver.descriptor == owner or is_super
        ):
            raise unverifiable(f"a constructor of {source_name(owner)} gets {_describe(receiver)}")
        done = _type_of(receiver.descriptor)
        state.stack = [done if type == receiver else type for type in state.stack]
        state.locals = {s: done if type == receiver else type for s, type in state.locals.items()}

    def _return(self, mnemonic: str) -> None:
        result = self._method.result
        named = _LETTERS[mnemonic[0]] if mnemonic != "return" else "V"
        if kind_of(result).stack_kind is not kind_of(named):
            raise unverifiable(f"{mnemonic} in a method that returns {source_name(result)}")
        if result != "V":
            self._pop(result)
