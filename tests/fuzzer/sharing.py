"""Makes random atomics and static writes, with results that any order of work-items gives.

State is shared in one of three ways. Many work-items update it with one commutative operation and
ignore what that returns; or one work-item owns it; or every write stores the same value. The last
work-item to end copies the static state to the array `totals`, and resets it for the next launch.
"""

from tests.fuzzer.expressions import as_long, cast, expression, leaf, literal, operand
from tests.fuzzer.scope import INTEGERS, SLOTS, Access, Forms, Scalar
from tests.fuzzer.statements import statements
from tests.fuzzer.tree import node, statement

_ATOMICS = {"int": "AtomicInteger", "long": "AtomicLong"}
_HELD = {name: type for type, name in _ATOMICS.items()}
# Within a group, calls commute. `@` stands for the index, if the variable is in an array.
_COMMUTATIVE = (
    ("getAndAdd(@#)", "addAndGet(@#)"),
    ("accumulateAndGet(@#, Math::max)", "getAndAccumulate(@#, Math::max)"),
    ("accumulateAndGet(@# | 1, (x, y) -> x * y)",),
)
_COMMUTATIVE_MODES = ("getAndAdd", "getAndBitwiseOr", "getAndBitwiseAnd", "getAndBitwiseXor")
_PRIVATE_CALLS = (
    *("get()", "getAndIncrement()", "decrementAndGet()", "getAndAdd(#)", "getAndSet(#)"),
    *("compareAndExchange(# & 1, #)", "updateAndGet(x -> x * 3 + 1)"),
)


def _declare(scope, name, declaration, publication):
    """Add a static field to the class `Shared`, and what the last work-item does with it."""
    program = scope.program
    program.shared.append(node("static #;\n", declaration, needed_by=name))
    program.publications.append(node("#\n", publication, needed_by=name))


def _slot(scope):
    return f"totals[{len(scope.program.publications)}]"


def _counter(scope):
    """Declare a shared atomic variable, or two in an array. Return a maker of updates to it."""
    name, type, calls = scope.name("s"), scope.pick("int", "long"), scope.pick(*_COMMUTATIVE)
    if is_array := scope.chance(0.4):
        holder, start = f"{_ATOMICS[type]}Array", f"new {type}[] {{1, 1}}"
        taken = f"{name}.getAndSet(0, 1) * 31L + {name}.getAndSet(1, 1)"
    else:
        holder, start, taken = _ATOMICS[type], "1", f"{name}.getAndSet(1)"
    scope.program.imports.append(f"java.util.concurrent.atomic.{holder}")
    _declare(
        scope, name, f"final {holder} {name} = new {holder}({start})", f"{_slot(scope)} = {taken};"
    )

    def update(scope):
        if not scope.affords(6):  # A contended update may retry once for each work-item.
            return None
        call = scope.pick(*calls).replace("@", "# & 1, " * is_array)
        index = [leaf(scope, "int")] * is_array
        return statement(f"Shared.{name}.{call};", *index, expression(scope, type))

    return update


def _tickets(scope):
    """Declare a source of tickets. Who draws which is open, but each is drawn exactly once."""
    name, total = scope.name("s"), scope.name("s")
    for each in (name, total):
        declaration = f"final AtomicLong {each} = new AtomicLong()"
        _declare(scope, each, declaration, f"{_slot(scope)} = {each}.getAndSet(0);")
    return lambda _: statement(f"Shared.{total}.addAndGet(noise(Shared.{name}.getAndIncrement()));")


def _handle(scope, element):
    name = f"{element.upper()}S"
    declaration = f"VarHandle {name} = MethodHandles.arrayElementVarHandle({element}[].class)"
    scope.program.support(**{name: f"static final {declaration};\n"})
    return name


def _contend(scope):
    """Update an element of `hits`. Each operation has two, which lie between the others'."""
    if not scope.knows("row"):
        return None
    type, count = scope.program.hit_type, len(_COMMUTATIVE_MODES)
    number = scope.random.randrange(count)
    mode = _COMMUTATIVE_MODES[number] + (scope.pick("", "Acquire", "Release"))
    template = f"{_handle(scope, type)}.{mode}(hits, (# & 1) * {count} + {number}, #);"
    return statement(template, leaf(scope, "int"), expression(scope, type))


def _own_element(scope):
    """Pick an array whose elements plain code also uses, and an index that is the work-item's."""
    arrays = [a for a in scope.arrays if a in scope.program.intact and a.access is not Access.READ]
    if not arrays:
        return None, None
    array, slot = scope.pick(*arrays), scope.random.randrange(SLOTS)
    index = f"gid * {SLOTS} + {slot}" if array.access is Access.BLOCKED else f"{slot} * n + gid"
    return array.element, f"{array.name}, {index}"


def _read_own(scope, type, depth):
    element, place = _own_element(scope)
    if not element:
        return None
    modes = {"getVolatile": 0, "getAcquire": 0, "getOpaque": 0, "getAndSet": 1}
    modes |= {} if element == "boolean" else {"getAndAdd": 1}
    if element in (*INTEGERS, "boolean"):  # Floats would be compared by a NaN's payload.
        modes |= {"getAndBitwiseXor": 1, "compareAndExchange": 2, "compareAndSet": 2}
    mode = scope.pick(*modes)
    result = "boolean" if mode == "compareAndSet" else element
    values = [operand(scope, element, depth) for _ in range(modes[mode])]
    template = f"(({result}) {_handle(scope, element)}.{mode}({place}{', #' * len(values)}))"
    return cast(node(template, *values, type=result), type)


def _write_own(scope):
    element, place = _own_element(scope)
    mode = scope.pick("setVolatile", "setRelease", "setOpaque")
    return element and statement(
        f"{_handle(scope, element)}.{mode}({place}, #);", expression(scope, element)
    )


def _new_atomic(scope, type, depth):
    return type in _HELD and node(f"new {type}(#)", operand(scope, _HELD[type], depth))


def _use_atomic(scope, type, depth):
    if not (atomics := [scalar for scalar in scope.scalars if scalar.type in _HELD]):
        return None
    atomic, call = scope.pick(*atomics), scope.pick(*_PRIVATE_CALLS)
    values = [operand(scope, _HELD[atomic.type], depth) for _ in range(call.count("#"))]
    return cast(node(f"{atomic.name}.{call}", *values, type=_HELD[atomic.type]), type)


def atomics(scope):
    """Add shared and private atomic variables to a program, and VarHandles for its arrays."""
    program = scope.program
    program.imports += ["java.lang.invoke.MethodHandles", "java.lang.invoke.VarHandle"]
    program.imports.append("java.util.concurrent.atomic.AtomicLong")
    program.references.append(scope.pick(*_HELD))
    program.hit_type = scope.pick(*INTEGERS)
    updates = {_counter(scope): 1, _counter(scope): 1, _tickets(scope): 0.5}
    updates |= {_contend: 2, _write_own: 1}
    return Forms({_read_own: 0.7, _use_atomic: 1.5}, {_new_atomic: 3}, updates)


def _static_field(scope, type):
    name = scope.name("s")
    start = '""' if type == "String" else literal(scope, type)
    declaration = node(f"{'volatile ' * scope.chance(0.3)}{type} {name} = #", start)
    value = f"java.util.Objects.hashCode({name})"
    if type != "String":
        value = as_long(scope, node(name, type=type))
    publication = node(f"{_slot(scope)} = #;\n{name} = #;", value, start)
    _declare(scope, name, declaration, publication)
    return Scalar(f"Shared.{name}", type)


def statics(scope):
    """Add static fields to a program: some that one work-item owns, and one that any may set."""
    types = scope.program.types + ["String"] * 2 * scope.has("strings")
    owners = {scope.random.randrange(scope.program.range) for _ in range(3)}
    owned = {gid: [_static_field(scope, scope.pick(*types)) for _ in range(2)] for gid in owners}
    agreed = _static_field(scope, scope.pick("boolean", "byte", "char", "int", "float"))
    value = literal(scope, agreed.type)  # It has no type, so the reducer leaves it alone.

    def as_owner(scope):
        if not scope.knows("gid") or any(s.name.startswith("Shared") for s in scope.scalars):
            return None
        gid = scope.pick(*owned)
        inside, field = scope.plus(*owned[gid] * 3), scope.pick(*owned[gid])
        body = [statement(f"{field.name} = #;", expression(inside, field.type))]
        body += statements(inside, scope.pick(0, 1, 3))[0]
        return statement(f"if (gid == {gid}) {{\n#}}", body, is_sealed=True)

    def agree(scope):
        """Store the value that every work-item stores, and only then read it."""
        targets = [s for s in scope.scalars if s.assignable and s.type == agreed.type]
        read = f" {scope.pick(*targets).name} = {agreed.name};" if targets else ""
        return statement(f"{{ {agreed.name} = #;{read} }}", value)

    return Forms(statements={as_owner: 5, agree: 1})


def with_publication(scope, body):
    """Wrap a kernel's body so that the last work-item to end publishes the class `Shared`."""
    program = scope.program
    program.imports.append("java.util.concurrent.atomic.AtomicInteger")
    template = """
static class Shared {
static final AtomicInteger ended = new AtomicInteger();
#
static void end(long[] totals) {
if (ended.incrementAndGet() == RANGE) {
ended.set(0);
#}
}
}
"""
    program.members.append(node(template, program.shared, program.publications, needed_by="Shared"))
    after = "} finally {\nShared.end(totals);\n}\n"
    return [node("try {\n", needed_by="Shared"), *body, node(after, needed_by="Shared")]
