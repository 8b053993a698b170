"""One PTX instruction becomes one C statement. What is not known raises LookupError."""

import re

from tests.support.stand_in_driver.arithmetic import (
    ATOMICS,
    FLOATS,
    INTEGERS,
    PREDICATES,
    ROUNDINGS,
)

BITS = {f"{kind}{bits}": bits for kind in "bus" for bits in (8, 16, 32, 64)}
BITS |= {"f32": 32, "f64": 64, "pred": 1}

_TABLES = {"b": INTEGERS, "u": INTEGERS, "s": INTEGERS, "f": FLOATS, "p": PREDICATES}
_SPECIAL_REGISTERS = {f"%{name}.x": f"t->{name}" for name in ("tid", "ntid", "ctaid", "nctaid")}
_SPECIAL_REGISTERS["%clock"] = "t->clock()"
_SCOPES = {"cta", "gpu", "sys", "gl"}
_ORDERINGS = {"volatile", "relaxed", "acquire", "release", "acq_rel", "sc"}
_SPACES = {"global", "local", "shared", "param"}
_VECTORS = {"v2", "v4"}
_OPERAND = re.compile(r"\{[^}]*\}|\([^)]*\)|[^,\s][^,]*")


def identifier(name: str) -> str:
    """Give the C name of a register, variable, label or function."""
    if not re.fullmatch(r"[%$\w]+", name):
        raise LookupError(name)
    return "_" + name.replace("%", "$")


def translate_instruction(text: str) -> str:
    if guarded := re.fullmatch(r"@(!?)(\S+) (.*)", text):
        negation, predicate, rest = guarded.groups()
        return f"if ({negation}{identifier(predicate)}) {{ {translate_instruction(rest)} }}"
    mnemonic, _, operands = text.partition(" ")
    opcode, *modifiers = mnemonic.split(".")
    return _SPECIAL_FORMS.get(opcode, _compute)(opcode, modifiers, *_split(operands))


def _split(operands: str) -> list[str]:
    return [operand.strip() for operand in _OPERAND.findall(operands)]


def _elements(operand: str) -> list[str]:
    return _split(operand.strip("{()}"))


def _bits(operand: str) -> str:
    if re.fullmatch(r"0[fd][0-9A-F]+", operand, re.IGNORECASE):
        return f"0x{operand[2:]}ul"
    if re.fullmatch(r"-?(\d+|0x[0-9A-F]+)U?", operand, re.IGNORECASE):
        return f"({operand.rstrip('U')}ul)"
    return _SPECIAL_REGISTERS.get(operand) or identifier(operand)


def _value(type: str, operand: str) -> str:
    return f"as_{type}({_bits(operand)})" if type[0] == "f" else f"(({type}){_bits(operand)})"


def _fill(template: str, type: str, sources: tuple[str, ...]) -> str:
    return template.format(
        **{name: _value(type, x) for name, x in zip("abc", sources, strict=False)},
        **{name: _bits(x) for name, x in zip("ABCD", sources, strict=False)},
        type=type,
        bits=BITS[type],
        wide=f"{type[0]}{2 * BITS[type]}",
        signed=int(type[0] == "s"),
        f="f" * (type == "f32"),
    )


def _compute(opcode: str, modifiers: list[str], result: str, *sources: str) -> str:
    *variant, type = modifiers
    template = _TABLES[type[0]][".".join([opcode, *variant])]
    return f"{identifier(result)} = {_fill(template, type, sources)};"


def _move(opcode: str, modifiers: list[str], result: str, source: str) -> str:
    """Translate a `mov`, which may pack several registers into one or unpack them."""
    results, sources = _elements(result), _elements(source)
    if len(results) == len(sources) == 1:
        return _compute(opcode, modifiers, *results, *sources)
    (type,) = modifiers
    width = BITS[type] // max(len(results), len(sources))
    if len(results) == 1:
        parts = [f"(u64)(u{width}){_bits(x)} << {i * width}" for i, x in enumerate(sources)]
        return f"{identifier(result)} = {' | '.join(parts)};"
    return " ".join(
        f"{identifier(x)} = (u{width})({_bits(source)} >> {i * width});"
        for i, x in enumerate(results)
        if x != "_"
    )


def _convert(_: str, modifiers: list[str], result: str, source: str) -> str:
    *rounding, to, origin = modifiers
    x = _value(origin, source)
    match rounding, to[0] == "f", origin[0] == "f":
        case [], False, False:
            expression = f"({to}){x}"
        case (([] | ["rn"]), True, _):
            expression = f"bits_{to}({x})"
        case [mode], True, True:
            expression = f"result_{to}(__builtin_{ROUNDINGS[mode]}({x}))"
        case [mode], False, True:
            expression = _saturate(f"__builtin_{ROUNDINGS[mode]}({x})", to, origin)
        case _:
            raise LookupError(rounding)
    return f"{identifier(result)} = {expression};"


def _saturate(rounded: str, to: str, origin: str) -> str:
    """Clamp a float to an integer type. NaN gives 0, or only the top bit if a type has 64 bits."""
    top_bit = 1 << BITS[to] - 1
    least, limit = (-top_bit, top_bit) if to[0] == "s" else (0, 2 * top_bit)
    nan = top_bit if 64 in (BITS[to], BITS[origin]) else 0
    clamped = f"x <= {least}.0 ? {least}ul : x >= {limit}.0 ? {limit - 1}ul : ({to})x"
    return f"({{ f64 x = {rounded}; ({to})(x != x ? {nan}ul : {clamped}); }})"


def _place(modifiers: list[str], address: str, count: int = 1) -> tuple[str, str]:
    """Give the C type in which memory holds an element, and a checked pointer to the first."""
    *qualifiers, type = ("global" if word == "const" else word for word in modifiers)
    if unknown := set(qualifiers) - _SPACES - _SCOPES - _ORDERINGS - _VECTORS - {"nc"}:
        raise LookupError(unknown)
    (space,) = _SPACES.intersection(qualifiers) or ["generic"]
    location = " + ".join(_bits(term.strip()) for term in address.strip("[]").split("+"))
    if space != "param":
        location = f"t->{space}(t, {location}, {count * BITS[type] // 8})"
    element = type.replace("f", "u")
    return element, f"({element} *)({location})"


def _access(modifiers: list[str], address: str, steps: list[str]) -> str:
    element, pointer = _place(modifiers, address, len(steps))
    qualifier = "volatile " * bool(_ORDERINGS.intersection(modifiers))
    return f"{{ {qualifier}{element} *at = {pointer}; {' '.join(steps)} }}"


def _load(_: str, modifiers: list[str], results: str, address: str) -> str:
    steps = [f"{identifier(x)} = at[{i}];" * (x != "_") for i, x in enumerate(_elements(results))]
    return _access(modifiers, address, steps)


def _store(_: str, modifiers: list[str], address: str, sources: str) -> str:
    steps = [f"at[{i}] = {_bits(x)};" for i, x in enumerate(_elements(sources))]
    return _access(modifiers, address, steps)


def _reduce(_: str, modifiers: list[str], address: str, *sources: str) -> str:
    (operation,) = ATOMICS.keys() & modifiers
    element, pointer = _place([x for x in modifiers if x != operation], address)
    if element != modifiers[-1]:
        raise LookupError("atomics on floats")
    return f"UPDATE({element}, {pointer}, {_fill(ATOMICS[operation], element, sources)});"


def _atomic(opcode: str, modifiers: list[str], result: str, *operands: str) -> str:
    return f"{identifier(result)} = {_reduce(opcode, modifiers, *operands)}"


def _call(_: str, modifiers: list[str], *operands: str) -> str:
    """Translate a call, which passes the addresses of its result and of its parameters."""
    (callee,) = (x for x in operands if x[0] != "(")
    passed = [identifier(x) for group in operands if group != callee for x in _elements(group)]
    return f"{identifier(callee)}({', '.join(['t', *passed])});"


def _shuffle(_: str, modifiers: list[str], result: str, value: str, lane: str, *rest: str) -> str:
    if (modifiers, rest) != (["sync", "idx", "b32"], ("31", "-1")):
        raise LookupError("only a whole warp can shuffle, by index")
    return f"{identifier(result)} = t->shuffle(t, {_bits(value)}, {_bits(lane)});"


def _vote(_: str, modifiers: list[str], result: str, vote: str, *rest: str) -> str:
    if (modifiers, rest) != (["sync", "ballot", "b32"], ("-1",)):
        raise LookupError("only a whole warp can vote, by ballot")
    return f"{identifier(result)} = t->ballot(t, {_bits(vote)});"


def _barrier(_: str, modifiers: list[str], *operands: str) -> str:
    if (modifiers, operands) != (["sync"], ("0",)):
        raise LookupError("only a whole block can wait")
    return "t->barrier(t);"


_SPECIAL_FORMS = {
    "shfl": _shuffle,
    "vote": _vote,
    "barrier": _barrier,
    "mov": _move,
    "cvt": _convert,
    "ld": _load,
    "st": _store,
    "atom": _atomic,
    "red": _reduce,
    "call": _call,
    "bra": lambda _, modifiers, label: f"goto {identifier(label)};",
    "brx": lambda _, modifiers, index, labels: f"goto *{identifier(labels)}[{_bits(index)}];",
    "ret": lambda *_: "return;",
    "trap": lambda *_: "t->trap(t);",
    "exit": lambda *_: "t->exit(t);",
    "fence": lambda *_: "__sync_synchronize();",
    "membar": lambda *_: "__sync_synchronize();",
    "prefetch": lambda *_: ";",
}
