"""Holds the table of bytecodes, and parses those for arithmetic, the stack and branches."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from graal_py.classfile.model import Bytecode, Number
from graal_py.graph.graph import Block
from graal_py.graph.node import Node
from graal_py.java.frame import Frame, Handler, PathEnded
from graal_py.meta.exceptions import Reason
from graal_py.meta.kinds import (
    BYTE,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    OBJECT,
    SHORT,
    VOID,
    kind_of,
)
from graal_py.nodes import floating, integer
from graal_py.nodes.control import IntegerSwitchNode
from graal_py.nodes.convert import convert, narrow
from graal_py.nodes.logic import (
    IntegerEqualsNode,
    IntegerLessThanNode,
    LogicNegationNode,
    NormalizeCompareNode,
    ObjectEqualsNode,
    equals,
)
from graal_py.nodes.values import NullConstantNode, constant

BYTECODES: dict[str, Handler] = {}
KINDS = dict(zip("ilfdabcs", (INT, LONG, FLOAT, DOUBLE, OBJECT, BYTE, CHAR, SHORT), strict=True))


def bytecode(*mnemonics: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        BYTECODES.update(dict.fromkeys(mnemonics, handler))
        return handler

    return register


def typed(letters: str, *stems: str) -> list[str]:
    """Spell the typed forms of some bytecodes: `typed("il", "add")` is `iadd` and `ladd`."""
    return [letter + stem for letter in letters for stem in stems]


def number(value: Number) -> Node:
    return constant(kind_of(value.descriptor), value.value)


@bytecode("nop", "goto", "ret")
def _go_on(frame: Frame, instruction: Bytecode) -> None:
    """Do nothing, since a block that runs to its end goes on to its last target."""


@bytecode("aconst_null")
def _null(frame: Frame, instruction: Bytecode) -> None:
    frame.push(NullConstantNode())


@bytecode(*typed("ilfda", "load"))
def _load(frame: Frame, instruction: Bytecode) -> None:
    frame.state.push(frame.state.locals[instruction.operand])


@bytecode(*typed("ilfda", "store"))
def _store(frame: Frame, instruction: Bytecode) -> None:
    # An astore may take the int that stands for a return address, so the kind is left open.
    value = frame.state.pop_slots(KINDS[instruction.mnemonic[0]].slots)[0]
    assert value is not None
    frame.state.locals[instruction.operand] = value


@bytecode("iinc")
def _increment(frame: Frame, instruction: Bytecode) -> None:
    slot, step = instruction.operand
    total = integer.IntegerAddNode(frame.state.locals[slot], constant(INT, step))
    frame.state.locals[slot] = frame.b.add(total)


@bytecode("pop", "pop2", "swap", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2")
def _shuffle(frame: Frame, instruction: Bytecode) -> None:
    frame.state.shuffle(instruction.mnemonic)


_INTEGER_OPERATORS = {
    "add": integer.IntegerAddNode,
    "sub": integer.IntegerSubNode,
    "mul": integer.IntegerMulNode,
    "div": integer.IntegerDivNode,
    "rem": integer.IntegerRemNode,
    "and": integer.AndNode,
    "or": integer.OrNode,
    "xor": integer.XorNode,
    "shl": integer.LeftShiftNode,
    "shr": integer.RightShiftNode,
    "ushr": integer.UnsignedRightShiftNode,
}
_FLOAT_OPERATORS = {
    "add": floating.FloatAddNode,
    "sub": floating.FloatSubNode,
    "mul": floating.FloatMulNode,
    "div": floating.FloatDivNode,
}


@bytecode(*typed("il", *_INTEGER_OPERATORS))
def _integer_arithmetic(frame: Frame, instruction: Bytecode) -> None:
    kind, operator = KINDS[instruction.mnemonic[0]], _INTEGER_OPERATORS[instruction.mnemonic[1:]]
    x, y = frame.state.pop_all([kind, INT if issubclass(operator, integer.ShiftNode) else kind])
    if issubclass(operator, integer.DivisionNode):
        frame.guard(LogicNegationNode(equals(y, 0)), Reason.DIVISION_BY_ZERO)
    frame.push(operator(x, y))


@bytecode(*typed("fd", *_FLOAT_OPERATORS))
def _float_arithmetic(frame: Frame, instruction: Bytecode) -> None:
    operands = frame.state.pop_all([KINDS[instruction.mnemonic[0]]] * 2)
    frame.push(_FLOAT_OPERATORS[instruction.mnemonic[1:]](*operands))


@bytecode(*typed("ilfd", "neg"))
def _negate(frame: Frame, instruction: Bytecode) -> None:
    x = frame.state.pop(KINDS[instruction.mnemonic[0]])
    frame.push(floating.FloatNegateNode(x) if x.kind.is_float else integer.IntegerNegateNode(x))


@bytecode(*(f"{a}2{b}" for a in "ilfd" for b in "ilfd" if a != b), "i2b", "i2c", "i2s")
def _convert(frame: Frame, instruction: Bytecode) -> None:
    source, target = instruction.mnemonic.split("2")
    frame.push(convert(frame.state.pop(KINDS[source]), KINDS[target]))


@bytecode("lcmp", *typed("fd", "cmpl", "cmpg"))
def _compare(frame: Frame, instruction: Bytecode) -> None:
    x, y = frame.state.pop_all([KINDS[instruction.mnemonic[0]]] * 2)
    frame.push(NormalizeCompareNode(x, y, 1 if instruction.mnemonic[-1] == "g" else -1))


_RELATIONS: dict[str, Callable[[Node, Node], Node]] = {
    "eq": IntegerEqualsNode,
    "ne": lambda x, y: LogicNegationNode(IntegerEqualsNode(x, y)),
    "lt": IntegerLessThanNode,
    "ge": lambda x, y: LogicNegationNode(IntegerLessThanNode(x, y)),
    "gt": lambda x, y: IntegerLessThanNode(y, x),
    "le": lambda x, y: LogicNegationNode(IntegerLessThanNode(y, x)),
}


def _jump_if(frame: Frame, condition: Node) -> None:
    frame.branch(condition, partial(frame.jump, frame.block.targets[0]))


@bytecode(*(stem + relation for stem in ("if", "if_icmp") for relation in _RELATIONS))
def _if_integers(frame: Frame, instruction: Bytecode) -> None:
    y = frame.state.pop(INT) if "cmp" in instruction.mnemonic else constant(INT, 0)
    _jump_if(frame, _RELATIONS[instruction.mnemonic[-2:]](frame.state.pop(INT), y))


@bytecode("if_acmpeq", "if_acmpne", "ifnull", "ifnonnull")
def _if_references(frame: Frame, instruction: Bytecode) -> None:
    y = frame.state.pop(OBJECT) if "cmp" in instruction.mnemonic else NullConstantNode()
    same = ObjectEqualsNode(frame.state.pop(OBJECT), y)
    negated = instruction.mnemonic in ("if_acmpne", "ifnonnull")
    _jump_if(frame, LogicNegationNode(same) if negated else same)


@bytecode("switch")
def _switch(frame: Frame, instruction: Bytecode) -> None:
    arms = {target: Block() for target in frame.block.targets}
    blocks = [arms[target] for target in frame.block.targets]
    live = set(frame.b.end(IntegerSwitchNode(frame.state.pop(INT), instruction.operand, blocks)))
    for target, frame.b.block in arms.items():
        if frame.b.block in live:
            frame.jump(target)
    raise PathEnded


@bytecode("jsr")
def _enter_subroutine(frame: Frame, instruction: Bytecode) -> None:
    frame.push(constant(INT, frame.block.targets[0].returns_to[-1]))


@bytecode("return", *typed("ilfda", "return"))
def _return(frame: Frame, instruction: Bytecode) -> None:
    kind = kind_of(frame.method.result)
    value = None if kind is VOID else frame.b.add(narrow(frame.state.pop(kind), kind))
    frame.returns.append((frame.b.block, value))
    raise PathEnded
