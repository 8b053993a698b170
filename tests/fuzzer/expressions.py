"""Makes random expressions. Each has exactly the type asked for, and shows no NaN's payload."""

from functools import partial

from tests.fuzzer.places import displaced, element
from tests.fuzzer.scope import BOXES, FLOATS, INTEGERS, PRIMITIVES, UNBOXED, Access, Array
from tests.fuzzer.tree import commas, node

CLASSES = ("Base", "Middle", "Leaf", "Other")

_EDGES = {
    "int": "0 1 (-1) 31 32 255 256 0x8000 0xffff Integer.MAX_VALUE Integer.MIN_VALUE 0x40000000",
    "long": "0L 1L (-1L) 63L 64L 0x80000000L 0xffffffffL (1L<<32) Long.MAX_VALUE Long.MIN_VALUE",
    "float": "0f (-0f) 1f (-1f) 2f 0.5f 0.1f 3e9f 1e19f 16777217f Float.NaN Float.MIN_VALUE "
    "Float.MAX_VALUE Float.POSITIVE_INFINITY Float.NEGATIVE_INFINITY",
    "double": "0.0 (-0.0) 1.0 (-1.0) 2.0 0.5 0.1 3e9 1e19 1e-310 Double.NaN Double.MIN_VALUE "
    "Double.MAX_VALUE Double.POSITIVE_INFINITY Double.NEGATIVE_INFINITY",
    "boolean": "true false",
}
_DIGESTS = {
    "String": ("hashCode()", "int"),
    "AtomicInteger": ("get()", "int"),
    "AtomicLong": ("get()", "long"),
}


def _library():
    """Yield the result, template and parameters of each JDK method whose results are exact."""
    for t in ("int", "long", *FLOATS):
        yield from ((t, f"Math.{name}(#, #)", (t, t)) for name in ("min", "max"))
        yield t, "Math.abs(#)", (t,)
        yield "int", f"{BOXES[t]}.compare(#, #)", (t, t)
    for t in ("int", "long"):
        for name in ("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "signum"):
            yield "int", f"{BOXES[t]}.{name}(#)", (t,)
        for name in ("reverse", "reverseBytes", "highestOneBit"):
            yield t, f"{BOXES[t]}.{name}(#)", (t,)
        for name in ("Math.floorDiv", "Math.floorMod", f"{BOXES[t]}.remainderUnsigned"):
            yield t, f"{name}(#, # | 1)", (t, t)
        yield t, f"{BOXES[t]}.rotateLeft(#, #)", (t, "int")
        yield "int", f"{BOXES[t]}.compareUnsigned(#, #)", (t, t)
    yield "long", "Math.multiplyHigh(#, #)", ("long", "long")
    for real, whole in zip(FLOATS, ("int", "long"), strict=True):
        box = BOXES[real]
        yield real, "Math.fma(#, #, #)", (real,) * 3
        yield real, "Math.signum(#)", (real,)
        yield real, f"({real}) Math.sqrt(#)", (real,)
        yield real, f"{box}.{whole}BitsTo{box}(#)", (whole,)
        yield whole, f"{box}.{real}To{whole.title()}Bits(#)", (real,)
        yield whole, "Math.round(#)", (real,)
        yield "boolean", f"{box}.isNaN(#)", (real,)
    yield from (("double", f"Math.{name}(#)", ("double",)) for name in ("floor", "ceil", "rint"))


_LIBRARY = list(_library())


def expression(scope, type, depth=2):
    if type == "Base":
        makers = {_variable: 6, _new: 3, _next: 1, _choice: 1 if depth > 0 else 1e-9}
    elif type not in PRIMITIVES:
        makers = {_variable: 6, _choice: 1} | scope.program.forms.references
    elif depth <= 0:
        makers = {_variable: 6, literal: 2, _load: 2, field: 1}
    else:
        makers = _MAKERS | scope.program.forms.primitives
    made = scope.first_of(makers, type, depth - 1)
    made.type = type
    return made


def leaf(scope, type):
    """Make an expression with nothing inside it."""
    made = scope.first_of({_variable: 5, literal: 1}, type, 0)
    made.type = type
    return made


def operand(scope, type, depth):
    """Make an expression, which below depth 0 is as simple as its type allows."""
    return leaf(scope, type) if depth < 0 and type in PRIMITIVES else expression(scope, type, depth)


def cast(value, type):
    """Convert a primitive value to any primitive type."""
    if type == "boolean":
        return node("#" if value.type == type else "(# > 0)", value)
    return node(f"(({type}) #)", node("(# ? 1 : 0)", value) if value.type == "boolean" else value)


def as_primitive(scope, value):
    """Make a primitive value that depends on a value of any type, or None for a function."""
    if value.type in PRIMITIVES:
        return value
    if primitive := UNBOXED.get(value.type):
        return node(f"(({primitive}) #)", value, type=primitive)
    if value.type.startswith("Cell<"):
        return as_primitive(scope, node("#.get()", value, type=value.type[len("Cell<") : -1]))
    if value.type == "Base":
        _, member, type = scope.program.fields[0]
    else:
        member, type = _DIGESTS.get(value.type, (None, None))
    return member and node(f"#.{member}", value, type=type)


def as_long(scope, value):
    """Make a whole number that keeps all the bits of `as_primitive`, or None for a function."""
    forms = dict.fromkeys(FLOATS, "Double.doubleToLongBits(#)") | {"boolean": "# ? 1 : 2"}
    return (value := as_primitive(scope, value)) and node(forms.get(value.type, "#"), value)


def literal(scope, type, depth=0):
    if type not in _EDGES:
        return node(f"(({type}) #)", literal(scope, "int"))
    if type == "boolean" or scope.chance(0.35):
        return node(scope.pick(*_EDGES[type].split()))
    if type in FLOATS:
        number = scope.random.randint(-400, 400) / scope.pick(1, 4, 10)
    elif scope.chance(0.8):
        number = scope.random.randint(-4, 17)
    else:
        bits = 32 if type == "int" else 64
        number = scope.random.getrandbits(bits) - (1 << bits - 1)
    text = f"{number}{ {'long': 'L', 'float': 'f'}.get(type, '') }"
    return node(f"({text})" if number < 0 else text)


def _variable(scope, type, depth):
    names = [scalar.name for scalar in scope.scalars if scalar.type == type]
    return names and node(scope.pick(*names, *names[-3:]))


def _load(scope, type, depth):
    arrays = [array for array in scope.arrays if array.element == type]
    return arrays and element(scope, scope.pick(*arrays), partial(operand, depth=depth))


def _length(scope, type, depth):
    return type == "int" and scope.arrays and node(f"{scope.pick(*scope.arrays).name}.length")


def _arithmetic(scope, type, depth):
    if type not in ("int", "long", *FLOATS):
        return None
    operators = ["+", "+", "-", "*", "/"] + (["&", "|", "^", "%"] if type in INTEGERS else [])
    operator = "%" if scope.chance(0.02) else scope.pick(*operators)
    x, y = expression(scope, type, depth), expression(scope, type, depth)
    if operator in "/%" and type in INTEGERS:
        y = divisor(scope, y)
    return node(f"(# {operator} #)", x, y)


def divisor(scope, value):
    if scope.risky():
        return value
    return node("(# | 1)", value) if scope.chance(0.5) else scope.pick(2, 3, 7, 8, -1, -4, 10, 641)


def _shift(scope, type, depth):
    if type not in ("int", "long"):
        return None
    count = literal(scope, "int") if scope.chance(0.6) else expression(scope, type, depth)
    return node(f"(# {scope.pick('<<', '>>', '>>>')} #)", expression(scope, type, depth), count)


def _unary(scope, type, depth):
    operators = {"int": "-~", "long": "-~", "float": "-", "double": "-", "boolean": "!"}.get(type)
    return operators and node(f"({scope.pick(*operators)}#)", expression(scope, type, depth))


def _cast(scope, type, depth):
    return type != "boolean" and cast(expression(scope, scope.any_type(), depth), type)


def _comparison(scope, type, depth):
    return type == "boolean" and condition(scope, depth)


def condition(scope, depth=1):
    """Make a boolean expression that is seldom constant."""
    if depth > 0 and scope.chance(0.3):
        operator = scope.pick("&&", "||", "&&", "||", "&", "|", "^", "==")
        x, y = condition(scope, depth - 1), expression(scope, "boolean", depth)
        return node(f"(# {operator} #)", x, y, type="boolean")
    if scope.knows("row") and scope.chance(0.15):
        name, size = scope.pick(("row", "n / w"), ("col", "w"), ("col", "w"), ("gid", "n"))
        border = scope.pick("> 0", ">= 0", "== 0", f"< {size}", f"!= {size} - 1", f">= {size} - 1")
        return node(f"({displaced(scope, name)} {border})", type="boolean")
    type = scope.any_type()
    x, y = expression(scope, type, depth), expression(scope, type, depth - 1)
    if type == "boolean":
        return x
    if type in INTEGERS and scope.chance(0.3):
        return node(f"((# & #) {scope.pick('==', '!=')} 0)", x, y, type="boolean")
    return node(f"(# {scope.pick('<', '<=', '>', '>=', '==', '!=')} #)", x, y, type="boolean")


def _choice(scope, type, depth):
    if not scope.has("branches") or depth < 0:
        return None
    arms = expression(scope, type, depth), expression(scope, type, depth)
    return node("(# ? # : #)", condition(scope, depth), *arms)


def _switch(scope, type, depth):
    if not scope.has("switches"):
        return None
    key, arms = expression(scope, "int", depth), [leaf(scope, type) for _ in range(3)]
    cases = "case 0 -> #; case 1, 3 -> #; default -> #;"
    return node(f"(({type}) switch (# & 3) {{ {cases} }})", key, *arms)


def _side_effect(scope, type, depth):
    names = [s.name for s in scope.scalars if s.type == type and s.assignable]
    if not names or type == "boolean":
        return None
    name = scope.pick(*names)
    if scope.chance(0.5):
        return node(scope.pick(f"({name}++)", f"(--{name})"))
    return node(f"({name} = #)", expression(scope, type, depth))


def _library_call(scope, type, depth):
    if type in ("int", "long") and scope.risky():
        name = scope.pick("addExact", "subtractExact", "multiplyExact")
        return node(f"Math.{name}(#, #)", *(expression(scope, type, depth) for _ in range(2)))
    types = set(scope.program.types)
    if found := [entry for entry in _LIBRARY if entry[0] == type and types >= set(entry[2])]:
        _, template, parameters = scope.pick(*found)
        return node(template, *(expression(scope, p, depth) for p in parameters))
    return None


def call(scope, type, depth):
    methods = [m for m in scope.program.methods if m.result == type]
    return methods and _invoke(scope, "", scope.pick(*methods), depth)


def _virtual_call(scope, type, depth):
    methods = [m for m in scope.program.virtuals if m.result == type]
    if methods and (receiver := scope.has("objects") and expression(scope, "Base", depth)):
        receiver = node(scope.pick("#.", "#.", "((Face) #)."), receiver)
        return _invoke(scope, receiver, scope.pick(*methods), depth)
    return None


def _invoke(scope, receiver, method, depth):
    arguments = [_argument(scope, parameter, depth) for parameter in method.parameters]
    if not all(arguments) or not scope.affords(method.trips):
        return None
    scope.repeated(method.trips)
    return node(f"#{method.name}(#)", receiver, commas(arguments))


def _argument(scope, parameter, depth):
    if isinstance(parameter, Array):
        names = [array.name for array in scope.arrays if fits(array, parameter)]
        return names and scope.pick(*names)
    if parameter.name in ("gid", "n", "w"):
        return scope.knows(parameter.name) and parameter.name
    value = expression(scope, parameter.type, depth)
    return value if parameter.high is None else node(f"# & {parameter.high}", value)


def fits(array, wanted):
    """Say whether an array can stand in for another. What is only read may be private."""
    accesses = (wanted.access, Access.PRIVATE) if wanted.access is Access.READ else (wanted.access,)
    return (
        array.element == wanted.element
        and array.access in accesses
        and array.longest <= wanted.longest
        and array.shortest >= wanted.shortest
    )


def _new(scope, type, depth):
    return node(f"((Base) new {scope.pick(*CLASSES)}(#))", operand(scope, "int", depth))


def _next(scope, type, depth):
    if not (base := _variable(scope, type, depth)):
        return None
    return node("#.next" if scope.risky() else "#.follow()", base)


def field(scope, type, depth=0):
    fields = [(holder, name) for holder, name, kind in scope.program.fields if kind == type]
    if not fields or not (base := _variable(scope, "Base", 0)):
        return None
    holder, name = scope.pick(*fields)
    if holder == "Base":
        return node(f"#.{name}", base)
    return scope.risky() and node(f"(({holder}) #).{name}", base)


def _object_test(scope, type, depth):
    if type != "boolean" or not (base := _variable(scope, "Base", depth)):
        return None
    tests = [f"(# instanceof {name})" for name in CLASSES[1:]] + ["(#.next == null)"]
    if scope.chance(0.3):
        return node("(# == #)", base, expression(scope, "Base", 0))
    return node(scope.pick(*tests), base)


def _same_array(scope, type, depth):
    if type != "boolean" or not scope.arrays or not scope.chance(0.3):
        return None
    array = scope.pick(*scope.arrays)
    others = [other.name for other in scope.arrays if other.element == array.element]
    return node(f"({array.name} == {scope.pick('null', *others)})")


_MAKERS = {_variable: 3, literal: 0.5, _load: 4, _length: 0.2, _arithmetic: 9, _shift: 2, _unary: 1}
_MAKERS |= {_cast: 3, _comparison: 12, _choice: 2, _switch: 0.3, _side_effect: 0.5, call: 4}
_MAKERS |= {_library_call: 1, _virtual_call: 3, field: 3}
_MAKERS |= {_object_test: 3, _same_array: 0.3}
