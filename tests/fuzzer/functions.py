"""Makes random lambdas and method references, which seldom have their interface's exact types."""

from dataclasses import dataclass, replace

from tests.fuzzer.boxes import content_of
from tests.fuzzer.expressions import CLASSES, as_primitive, cast, expression, operand
from tests.fuzzer.scope import BOXES, PRIMITIVES, UNBOXED, Forms, Scalar, Scope
from tests.fuzzer.statements import statements
from tests.fuzzer.tree import commas, node, statement

_WIDER = {
    "byte": ("short", "int", "long", "float", "double"),
    "short": ("int", "long", "float", "double"),
    "char": ("int", "long", "float", "double"),
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
}
_CONVERTIBLE = (*PRIMITIVES, *UNBOXED)
_CALLS = 20  # A function's body is made as if it ran this often.
# The JDK's interfaces, by their parameters and result. T is any reference type.
_STANDARD = {
    ("int", "int"): ("IntUnaryOperator", "applyAsInt"),
    ("int", "long"): ("IntToLongFunction", "applyAsLong"),
    ("int", "T"): ("IntFunction", "apply"),
    ("T", "int"): ("ToIntFunction", "applyAsInt"),
    ("T", "long"): ("ToLongFunction", "applyAsLong"),
    ("T", "double"): ("ToDoubleFunction", "applyAsDouble"),
    ("T", "boolean"): ("Predicate", "test"),
    ("T", "void"): ("Consumer", "accept"),
    ("T", "T"): ("Function", "apply"),
    ("T", "T", "T"): ("BiFunction", "apply"),
    ("long",): ("LongSupplier", "getAsLong"),
    ("T",): ("Supplier", "get"),
}


@dataclass(frozen=True)
class Interface:
    """A functional interface. `type` has its type arguments, and `method` is the method's name."""

    type: str
    method: str
    parameters: tuple
    result: str


@dataclass(frozen=True)
class Referent:
    """A method that has no overloads. An instance method's first parameter is its receiver."""

    holder: str
    name: str
    parameters: tuple
    result: str
    is_instance: bool = False


_LIBRARY = [
    Referent("Integer", "bitCount", ("int",), "int"),
    Referent("Long", "signum", ("long",), "int"),
    Referent("Long", "sum", ("long", "long"), "long"),
    Referent("Short", "reverseBytes", ("short",), "short"),
    Referent("Character", "reverseBytes", ("char",), "char"),
    Referent("Boolean", "logicalXor", ("boolean", "boolean"), "boolean"),
    Referent("Float", "sum", ("float", "float"), "float"),
    Referent("Double", "compare", ("double", "double"), "int"),
    Referent("Math", "rint", ("double",), "double"),
]


def _referents(scope):
    """List the methods and constructors that the program has already."""
    program, found = scope.program, []
    for type in program.references:
        if content := content_of(type):
            found += [Referent("Cell", "get", (type,), content, True)] * 3
            found.append(Referent("Cell", "set", (type, content), "void", True))
            found.append(Referent(type, "new", (content,), type))
        elif type == "String":
            found.append(Referent(scope.pick(type, "CharSequence"), "length", (type,), "int", True))
        elif UNBOXED.get(type) not in (None, "boolean", "char"):
            found.append(Referent(scope.pick(type, "Number"), "intValue", (type,), "int", True))
    for method in program.virtuals:
        parameters = ("Base", *(parameter.type for parameter in method.parameters))
        holder = scope.pick("Base", "Face")
        found.append(Referent(holder, method.name, parameters, method.result, True))
        found.append(Referent(scope.pick(*CLASSES), "new", ("int",), "Base"))
    return found * 3 + _LIBRARY


def _converts(source, target):
    """Say whether a method reference may pass a value on, by boxing, unboxing or widening it."""
    primitive = UNBOXED.get(source, source)
    allowed = (source, primitive, BOXES.get(source), *_WIDER.get(primitive, ()), "void")
    return target in allowed


def _source_for(scope, target):
    return scope.pick(target, *(type for type in _CONVERTIBLE if _converts(type, target)))


def _target_for(scope, source):
    return scope.pick(source, *(type for type in _CONVERTIBLE if _converts(source, type)))


def _interface(scope):
    """Make an interface that suits a method which the program has, and declare it if need be."""
    model = scope.pick(*_referents(scope))
    receiver = model.parameters[: model.is_instance]
    rest = [_source_for(scope, type) for type in model.parameters[len(receiver) :]]
    parameters = (*receiver[: scope.chance(0.6)], *rest)
    result = "void" if scope.chance(0.1) else _target_for(scope, model.result)
    types = (*parameters, result)
    shape = tuple(type if type in (*PRIMITIVES, "void") else "T" for type in types)
    erased = [index for index, part in enumerate(shape) if part == "T"]
    if shape in _STANDARD and scope.chance(0.6):
        name, method = _STANDARD[shape]
        scope.program.imports.append(f"java.util.function.{name}")
    else:
        name, method = scope.name("Fn"), "apply"
        erased = [index for index in erased if scope.chance(0.8)]
        *takes, gives = (f"T{k}" if k in erased else type for k, type in enumerate(types))
        head = _generic(name, [f"T{k}" for k in erased])
        declared = ", ".join(f"{type} x{k}" for k, type in enumerate(takes))
        scope.program.support(**{name: f"\ninterface {head} {{\n{gives} apply({declared});\n}}\n"})
    return Interface(_generic(name, [types[k] for k in erased]), method, parameters, result)


def _generic(name, arguments):
    return f"{name}<{', '.join(arguments)}>" if arguments else name


def _function(scope, type, depth):
    if (face := scope.program.interfaces.get(type)) is None:
        return None
    makers = {_lambda: 3, _existing_method: 5, _new_method: 3 if depth >= 0 else 1e-9}
    made = scope.first_of(makers, face, depth)
    if scope.chance(0.1):
        extra = scope.pick("java.io.Serializable", "Cloneable")
        return node(f"(({type}) ({type} & {extra}) #)", made)
    return node(f"(({type}) #)", made)


def _lambda(scope, face, depth):
    parameters = [Scalar(scope.name("v"), type, False) for type in face.parameters]
    # A loop's counter is not assignable, but neither is it final.
    captured = [s for s in scope.scalars if not s.assignable and not s.name.startswith("i")]
    inside = Scope(scope.program, (*captured, *parameters), scope.arrays, result=None)
    inside = replace(inside, trips=max(scope.trips, _CALLS), catching=scope.catching)
    names = tuple(parameter.name for parameter in parameters)
    has_block = depth >= 0 and scope.result is not None and scope.chance(0.4)
    body, inside = statements(inside, scope.pick(1, 2) if has_block else 0)
    if face.result != "void":
        value = operand(inside, _source_for(scope, face.result), depth)
        if not body:
            return node(f"({', '.join(names)}) -> #", value, declares=names)
        body.append(node("return #;\n", value))
    return node(f"({', '.join(names)}) -> {{\n#}}", body, declares=names)


def _existing_method(scope, face, depth):
    """Refer to a static method, a constructor, or an instance method that is bound or not."""

    def suits(method, is_bound):
        wanted = method.parameters[is_bound:]
        if len(wanted) != len(face.parameters) or not _converts(method.result, face.result):
            return False
        if method.is_instance and not is_bound and wanted[0] != face.parameters[0]:
            return False
        return all(map(_converts, face.parameters, wanted))

    forms = [(method, False) for method in _referents(scope)]
    forms += [(method, True) for method, _ in forms if method.is_instance]
    if not (forms := [form for form in forms if suits(*form)]):
        return None
    method, is_bound = scope.pick(*forms)
    holder = expression(scope, method.parameters[0], depth) if is_bound else method.holder
    return node(f"#::{method.name}", holder)


def _new_method(scope, face, depth):
    """Write a static or an instance method that suits the interface, and refer to it."""
    program, name = scope.program, scope.name("Target")
    parameters = [Scalar(scope.name("p"), _target_for(scope, type)) for type in face.parameters]
    result = scope.any_type() if face.result == "void" else _source_for(scope, face.result)
    state = Scalar(scope.name("g"), scope.any_type())
    is_static = scope.chance(0.5)
    inside = Scope(program, (*parameters, *[state] * (not is_static)), result=None, trips=_CALLS)
    value = expression(inside, result, depth)
    if result not in PRIMITIVES and scope.chance(0.5):  # The caller then sees only an Object.
        holder, result = f"{name}<T>", "T"
        value, made = node("(T) (Object) #", value), f"new {name}<{value.type}>(#)"
        is_static = False
    else:
        holder, made = name, f"new {name}(#)"
    declared = ", ".join(f"{p.type} {p.name}" for p in parameters)
    method = node(f"{'static ' * is_static}{result} call({declared}) {{\nreturn #;\n}}\n", value)
    fields = f"{state.type} {state.name};\n\n{name}({state.type} x) {{\n{state.name} = x;\n}}\n\n"
    template = f"\nstatic class {holder} {{\n{fields * (not is_static)}#}}\n"
    program.members.append(node(template, method, needed_by=name))
    receiver = name if is_static else node(made, operand(scope, state.type, depth))
    return node("#::call", receiver)


def _application(scope, faces, depth):
    if not faces or depth < 0:
        return None
    face = scope.pick(*faces)
    arguments = commas([operand(scope, type, depth) for type in face.parameters])
    function = expression(scope, face.type, depth)
    return node(f"#.{face.method}(#)", function, arguments, type=face.result)


def _primitive_result(scope, type, depth):
    faces = [face for face in scope.program.interfaces.values() if face.result != "void"]
    value = _application(scope, faces, depth)
    return value and cast(as_primitive(scope, value), type)


def _reference_result(scope, type, depth):
    faces = [face for face in scope.program.interfaces.values() if face.result == type]
    return _application(scope, faces, depth)


def _dropped_result(scope):
    call = _application(scope, list(scope.program.interfaces.values()), 1)
    return statement("#;", replace(call, type=None))  # No other expression makes a statement.


def functions(scope):
    """Add functional interfaces to a program that has boxes."""
    program = scope.program
    program.interfaces = {face.type: face for face in [_interface(scope) for _ in range(3)]}
    program.references += program.interfaces
    return Forms({_primitive_result: 4}, {_function: 4, _reference_result: 2}, {_dropped_result: 2})
