"""Makes random statements. Each can complete normally, as javac sees it, so any may follow any."""

from dataclasses import replace

from tests.fuzzer.expressions import (
    call,
    condition,
    divisor,
    expression,
    field,
    fits,
    leaf,
    literal,
)
from tests.fuzzer.places import element
from tests.fuzzer.scope import INTEGERS, PRIMITIVES, SLOTS, Access, Array, Scalar
from tests.fuzzer.tree import STATEMENT, commas, node, statement

_CAUGHT = (
    *("ArithmeticException", "ArrayIndexOutOfBoundsException", "NullPointerException", "Problem"),
    *("RuntimeException", "Throwable", "ClassCastException | IndexOutOfBoundsException"),
)


def statements(scope, size):
    """Return about `size` statements, nested ones included, and the scope after them."""
    made = []
    while size > 0:
        share = scope.random.randint(1, size) if scope.chance(0.45) else 1
        size -= share
        if share > 1:
            made.append(scope.first_of(_COMPOUND, share - 1))
        elif scope.chance(0.25):
            declaration, variable = declare(scope)
            made.append(declaration)
            scope = scope.plus(variable)
        else:
            made.append(scope.first_of(_SIMPLE | scope.program.forms.statements))
    return made, scope


def _block(scope, size):
    return node("#", statements(scope, max(size, 1))[0], type=STATEMENT)


def declare(scope):
    makers = {_scalar: 5, _object: 3, _reference: 5, _new_array: 2, _row: 1, _alias: 0.5}
    name = scope.name("v")
    type, value, variable = scope.first_of(makers, name)
    return statement(f"{type} {name} = #;", value, declares=(name,)), variable


def _scalar(scope, name):
    type = scope.any_type()
    return type, expression(scope, type), Scalar(name, type, _is_assignable(scope))


def _reference(scope, name):
    if not scope.program.references:
        return None
    type = scope.pick(*scope.program.references)
    return type, expression(scope, type), Scalar(name, type, _is_assignable(scope))


def _is_assignable(scope):
    """Leave some variables final in effect, so that lambdas can capture them."""
    return not scope.has("lambdas") or scope.chance(0.6)


def _object(scope, name):
    variable = Scalar(name, "Base", _is_assignable(scope))
    return scope.has("objects") and ("Base", expression(scope, "Base"), variable)


def _new_array(scope, name):
    if not scope.has("new arrays"):
        return None
    type, shortest = scope.any_type(), scope.random.randint(1, 5)
    longest, same = shortest, [a for a in scope.arrays if a.element == type]
    same = [array for array in same if array.access is Access.PRIVATE]
    if same and scope.chance(0.3):
        original = scope.pick(*same)
        return f"{type}[]", f"{original.name}.clone()", replace(original, name=name)
    if scope.chance(0.4):
        value = node("{#}", commas([expression(scope, type, 1) for _ in range(shortest)]))
    elif scope.chance(0.5):
        value = f"new {type}[{shortest}]"
    else:
        length = "# % 4" if scope.risky() else f"(# & 3) + {shortest}"
        form = scope.pick(f"new {type}[{length}]", f"(new {type}[3][{length}])[{shortest % 3}]")
        value, longest = node(form, leaf(scope, "int")), shortest + 3
    return f"{type}[]", value, Array(name, type, Access.PRIVATE, shortest, longest)


def _row(scope, name):
    if not scope.has("matrices") or not scope.knows("row"):
        return None
    if scope.chance(0.5):
        return "int[]", "rows[gid]", Array(name, "int", Access.PRIVATE, 3, 6)
    value = node("grid[(# >>> 1) % grid.length]", leaf(scope, "int"))
    return "double[]", value, Array(name, "double", Access.READ, 3, 6)


def _alias(scope, name):
    if not scope.arrays:
        return None
    array = scope.pick(*scope.arrays)
    other = scope.pick(*(other.name for other in scope.arrays if fits(other, array)))
    value = node(f"# ? {'null' if scope.risky() else other} : {array.name}", condition(scope))
    return f"{array.element}[]", value, replace(array, name=name)


def _assign(scope, place, type):
    value = expression(scope, type, scope.pick(1, 2, 2, 3))
    if type not in PRIMITIVES or scope.chance(0.35):
        return statement("# = #;", place, value)
    if type == "boolean":
        return statement(f"# {scope.pick('^', '|', '&')}= #;", place, value)
    operators = ["+", "+", "+", "-", "*"] + (["^", "^", ">>>", "/"] if type in INTEGERS else [])
    if (operator := scope.pick(*operators)) == "/":
        value = divisor(scope, value)
    return statement(f"# {operator}= #;", place, value)


def _set_variable(scope):
    if scalars := [scalar for scalar in scope.scalars if scalar.assignable]:
        scalar = scope.pick(*scalars)
        return _assign(scope, scalar.name, scalar.type)
    return None


def _writable(scope):
    return [array for array in scope.arrays if array.access is not Access.READ]


def _set_element(scope):
    array = _writable(scope) and scope.pick(*_writable(scope))
    return array and _assign(scope, element(scope, array, leaf), array.element)


def _set_neighbours(scope):
    """Copy neighbouring elements, for the vector merger, with lanes permuted or missing."""
    arrays = [array for array in _writable(scope) if array.access is not Access.STRIDED]
    if not arrays:
        return None
    target = scope.pick(*arrays)
    sources = [a for a in scope.arrays if a.element == target.element]
    source = scope.pick(*(a for a in sources if a.access is not Access.STRIDED))

    def lane(array, number):
        if array.access is Access.BLOCKED:
            return f"{array.name}[gid * {SLOTS} + {number}]"
        return f"{array.name}[{number if scope.risky() else number % array.shortest}]"

    count, names = scope.pick(2, 3, 4, 4), [scope.name("v") for _ in range(4)]
    numbers = [scope.random.randrange(5) if scope.chance(0.2) else k for k in range(8)]
    made = [
        statement(f"{target.element} {name} = {lane(source, number)};", declares=(name,))
        for name, number in zip(names[:count], numbers, strict=False)
    ]
    for number in numbers[:count] if scope.chance(0.7) else numbers[4:]:
        value = scope.pick(*names[:count], literal(scope, target.element))
        made.append(statement(f"{lane(target, number)} = #;", value))
    return node("#", made, type=STATEMENT)


def _copy(scope):
    targets = [array for array in scope.arrays if array.access is Access.PRIVATE]
    if not targets:
        return None
    target = scope.pick(*targets)
    sources = [a for a in scope.arrays if a.element == target.element]
    source = scope.pick(*(a for a in sources if a.access in (Access.READ, Access.PRIVATE)))
    room = min(source.shortest, target.shortest)
    start, to = scope.random.randrange(room), scope.random.randrange(room)
    length = room - max(start, to) + scope.risky()
    return statement(f"System.arraycopy({source.name}, {start}, {target.name}, {to}, {length});")


def _set_field(scope):
    if (objects := [s.name for s in scope.scalars if s.type == "Base"]) and scope.chance(0.25):
        return _assign(scope, f"{scope.pick(*objects)}.next", "Base")
    type = scope.program.fields and scope.pick(*scope.program.fields)[2]
    return (place := type and field(scope, type)) and _assign(scope, place, type)


def _call(scope):
    return (made := call(scope, "void", 1)) and statement("#;", made)


def _jump(scope):
    if scope.has("uniform"):
        return None
    jumps = [f"{word} {label};" for label in scope.loops for word in ("break", "continue")]
    if scope.has("throw") and scope.risky():
        jumps = [node("throw new Problem(#);", leaf(scope, "int"))]
    elif scope.result and scope.chance(0.2):
        value = "" if scope.result == "void" else node(" #", expression(scope, scope.result, 1))
        jumps.append(node("return#;", value))
    return jumps and statement("if (#) #", condition(scope), scope.pick(*jumps))


def _nothing(scope):
    return statement(";")


def _if(scope, size):
    if not scope.has("branches"):
        return None
    test = condition(scope)
    if scope.chance(0.4):
        return statement("if (#) {\n#}", test, _block(scope, size))
    arms = _block(scope, size // 2), _block(scope, size - size // 2)
    return statement("if (#) {\n#} else {\n#}", test, *arms)


def _switch(scope, size):
    if not scope.has("switches"):
        return None
    spread = scope.pick(1, 1, 1000, 1 << 28)
    keys = scope.random.sample(range(-3, 6), scope.random.randint(1, 4))
    labels = [f"case {key * spread}" for key in keys] + ["default"] * scope.chance(0.6)
    scope.random.shuffle(labels)
    arms = [
        node(f"{label}: {{\n#}}{' break;' * scope.chance(0.7)}\n", _block(scope, size // 3))
        for label in labels
    ]
    return statement(f"switch (# % 6 * {spread}) {{\n#}}", expression(scope, "int", 1), arms)


def _bound(scope):
    """Return an int expression that no loop changes, and its largest value."""
    number = scope.pick(0, 1, 2, 3, 4, 5, 8, 9, 17)
    bounds = [(str(number), number)] * 2
    bounds += [(f"{array.name}.length", array.longest) for array in scope.arrays]
    bounds += [(s.name, s.high) for s in scope.scalars if s.high is not None and s.high < 20] * 2
    bounds += [("(gid & 7)", 7)] * scope.knows("gid")
    affordable = [bound for bound in bounds if scope.affords(bound[1] + 1)]
    if scope.has("uniform"):
        affordable = [b for b in affordable if b[0] not in ("row", "col", "gid", "(gid & 7)")]
    return scope.pick(*affordable) if affordable else ("1", 1)


def _loop(scope, size, header, counter, trips, footer=""):
    label = scope.name("L")
    inside = replace(scope.repeated(trips).plus(counter), loops=(*scope.loops, label))
    template = f"#{label}: # {{\n#}}#"
    return statement(
        template, *header, _block(inside, size), footer, declares=(label, counter.name)
    )


def _counted(scope, size):
    """Make a loop whose counter stays small, though it may be a little below zero."""
    (bound, high), i = _bound(scope), scope.name("i")
    start, step = scope.pick(0, 0, 0, 1, -1 if scope.risky() else 0), scope.pick(1, 1, 1, 2, 3)
    header, reach = scope.pick(
        *[(f"int {i} = {start}; {i} < {bound}; {i} += {step}", high - 1)] * 5,
        (f"int {i} = {start}; {i} <= {bound}; {i} += {step}", high),
        (f"int {i} = {bound} - 1; {i} >= {start}; {i} -= {step}", high - 1),
        (f"int {i} = {bound}; {i}-- > 0;", high - 1),
        (f"int {i} = 0; {i} != Math.max({bound}, 0); {i}++", high - 1),
        (f"int {i} = 0; {i} + 1 < {bound}; {i} += 2", high - 2),
    )
    counter = Scalar(i, "int", False, max(reach, 0))
    return _loop(scope, size, ("", f"for ({header})"), counter, high + 1)


def _overflowing(scope, size):
    """Make a loop at the end of its counter's type, where a wrong last value would show."""
    i, type = scope.name("i"), scope.pick("int", "int", "long")
    box = "Integer" if type == "int" else "Long"
    header = scope.pick(
        f"{box}.MAX_VALUE - 3; {i} < {box}.MAX_VALUE; {i}++",
        f"{box}.MAX_VALUE - 4; {i} > 0; {i} += 2",
        f"{box}.MIN_VALUE + 2; {i} < 5; {i}--",
        f"1; {i} < {box}.MAX_VALUE && {i} > 0; {i} <<= 16",
    )
    header = ("", f"for ({type} {i} = {header})")
    return scope.affords(4) and _loop(scope, size, header, Scalar(i, type, False), 4)


def _uncounted(scope, size):
    i, test = scope.name("i"), condition(scope)
    fuel = node(f"int {i} = # & 7;\n", leaf(scope, "int"))
    goes_on, counter = node(f"while ({i}-- > 0 && #)", test), Scalar(i, "int", False, 7)
    if not scope.affords(8) or scope.has("uniform"):
        return None
    if scope.chance(0.5):
        return _loop(scope, size, (fuel, goes_on), counter, 8)
    return _loop(scope, size, (fuel, "do"), counter, 8, node(" #;", goes_on))


def _for_each(scope, size):
    arrays = [a for a in scope.arrays if a.access in (Access.READ, Access.PRIVATE)]
    if not (arrays := [array for array in arrays if scope.affords(array.longest)]):
        return None
    array, i = scope.pick(*arrays), scope.name("i")
    header = ("", f"for ({array.element} {i} : {array.name})")
    return _loop(scope, size, header, Scalar(i, array.element), array.longest)


def _try(scope, size):
    if not scope.has("catch"):
        return None
    clauses, catching = [], scope.chance(0.8)
    body = _block(replace(scope, catching=catching or scope.catching), size - size // 3)
    if catching:
        caught, name = scope.pick(*_CAUGHT), scope.name("e")
        inside = scope.plus(Scalar(f"{name}.code", "int")) if caught == "Problem" else scope
        handler = node("#", _block(inside, size // 3), declares=(name,))
        again = node(f"if (#) throw {name};\n", condition(scope, 0)) if scope.risky() else ""
        clauses.append(node(f" catch ({caught} {name}) {{\n##}}", handler, again))
    if not catching or scope.chance(0.25):
        clauses.append(node(" finally {\n#}", _block(scope, 1)))
    return statement("try {\n#}#", body, clauses)


_SIMPLE = {_set_variable: 8, _set_element: 5, _set_neighbours: 0.6, _copy: 0.4, _set_field: 4}
_SIMPLE |= {_call: 2, _jump: 1.5, _nothing: 1e-9}
_COMPOUND = {_if: 6, _switch: 2, _counted: 6, _overflowing: 0.4, _uncounted: 1.2, _for_each: 0.6}
_COMPOUND |= {_try: 5}
