"""Makes random uses of boxes, and of a generic class whose erased methods pass them around."""

from tests.fuzzer.expressions import as_primitive, cast, condition, expression, operand
from tests.fuzzer.scope import BOXES, NAME, UNBOXED, Forms
from tests.fuzzer.tree import node, statement

_CELL = """
static class Cell<T> {
T value;

Cell(T value) {
this.value = value;
}

T get() {
return value;
}

void set(T value) {
this.value = value;
}
}
"""
_COUNTING_CELL = """
static class CountingCell extends Cell<Integer> {
CountingCell(Integer value) {
super(value);
}

@Override
Integer get() {
return value++;
}

@Override
void set(Integer more) {
value += more;
}
}
"""
_POLLUTED = """
@SuppressWarnings("unchecked")
static <T> Cell<T> polluted(Object value) {
return new Cell<>((T) value);
}
"""
_EITHER = """
static <T> T either(boolean first, T x, T y) {
return first ? x : y;
}
"""
_LARGER = """
static <T extends Comparable<? super T>> T larger(T x, T y) {
return x.compareTo(y) < 0 ? y : x;
}
"""


def content_of(type):
    """Return the type that a cell holds, or None if the type is no cell."""
    return type[len("Cell<") : -1] if type.startswith("Cell<") else None


def _any_box(scope):
    return BOXES[scope.any_type()]


def _box(scope, type, depth):
    if type not in UNBOXED:
        return None
    if scope.risky() and scope.chance(0.3):
        return node(f"(({type}) null)")
    form = scope.pick(f"(({type}) #)", f"{type}.valueOf(#)")
    return node(form, operand(scope, UNBOXED[type], depth))


def _downcast(scope, type, depth):
    if type not in UNBOXED or depth < 0:
        return None
    value = expression(scope, _any_box(scope) if scope.risky() else type, depth)
    return node(f"(({type}) (Object) #)", value)


def _unbox(scope, type, depth):
    box = BOXES[type] if scope.chance(0.5) else _any_box(scope)
    value = expression(scope, box, depth)
    if {box, BOXES[type]}.isdisjoint(("Boolean", "Character")) and scope.chance(0.4):
        return node(f"((Number) #).{type}Value()", value)
    return cast(as_primitive(scope, value), type)


def _query(scope, type, depth):
    """Ask a box something. Identity is certain only for the values that every JVM caches."""
    if type not in ("int", "boolean"):
        return None
    box = _any_box(scope)
    forms = {
        "int": [("#.hashCode()", box), ("#.compareTo(#)", box, box)],
        "boolean": [
            ("#.equals(#)", box, scope.pick(box, _any_box(scope))),
            (f"((Object) # instanceof {scope.pick('Number', _any_box(scope))})", box),
            ("(# == null)", box),
            ("(Integer.valueOf(# % 3) == Integer.valueOf(# % 128))", "int", "int"),
        ],
    }
    template, *types = scope.pick(*forms[type])
    return node(template, *(operand(scope, each, depth) for each in types))


def _step(scope):
    boxes = [
        s for s in scope.scalars if s.assignable and UNBOXED.get(s.type, "boolean") != "boolean"
    ]
    return boxes and statement(f"{scope.pick(*boxes).name}{scope.pick('++', '--')};")


def _cell(scope, type, depth):
    if not (content := content_of(type)):
        return None
    if scope.risky():
        pollutant = expression(scope, _any_box(scope), depth)
        return node(f"(({type}) {NAME}.<{content}>polluted(#))", pollutant)
    value = expression(scope, content, depth)
    if content == "Integer" and scope.chance(0.4):
        return node(f"(({type}) new CountingCell(#))", value)
    return node(f"new {type}(#)", value)


def _cells(scope):
    return [type for type in scope.program.references if content_of(type)]


def _content(scope, type, depth):
    if depth < 0 or (cell := f"Cell<{type}>") not in _cells(scope):
        return None
    return node(scope.pick("#.get()", "#.value"), expression(scope, cell, depth))


def _open_cell(scope, type, depth):
    value = expression(scope, scope.pick(*_cells(scope)), depth)
    return cast(as_primitive(scope, value), type)


def _generic_call(scope, type, depth):
    if depth < 0:
        return None
    x, y = expression(scope, type, depth), expression(scope, type, depth)
    if (type in UNBOXED or type == "String") and scope.chance(0.5):
        return node(f"{NAME}.<{type}>larger(#, #)", x, y)
    return node(f"{NAME}.<{type}>either(#, #, #)", condition(scope, 0), x, y)


def _set_cell(scope):
    if not (cells := [scalar for scalar in scope.scalars if content_of(scalar.type)]):
        return None
    cell = scope.pick(*cells)
    form = scope.pick(f"{cell.name}.set(#);", f"{cell.name}.value = #;")
    return statement(form, expression(scope, content_of(cell.type)))


def boxes(scope):
    """Add boxes to a program."""
    scope.program.references += [_any_box(scope) for _ in range(2)]
    return Forms({_unbox: 1.5, _query: 1}, {_box: 4, _downcast: 1}, {_step: 1})


def generics(scope):
    """Add cells of boxes and strings to a program that has boxes."""
    program = scope.program
    contents = ["Integer", *program.references]
    program.references += [f"Cell<{scope.pick(*contents)}>" for _ in range(2)]
    program.support(Cell=_CELL, CountingCell=_COUNTING_CELL, polluted=_POLLUTED)
    program.support(either=_EITHER, larger=_LARGER)
    return Forms({_open_cell: 1.5}, {_cell: 4, _content: 3, _generic_call: 1.5}, {_set_cell: 2})
