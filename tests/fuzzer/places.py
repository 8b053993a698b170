"""Makes random array elements. `value(scope, type)` makes the expressions inside them."""

from tests.fuzzer.scope import SLOTS, Access
from tests.fuzzer.tree import node


def element(scope, array, value):
    if array.access is Access.BLOCKED:
        index = node(f"gid * {SLOTS} + #", _slot(scope, value, masked=True))
    elif array.access is Access.STRIDED:
        # Any small slot is the work-item's own or out of bounds.
        slot = _slot(scope, value, masked=not scope.risky())
        cell = "row * w + col" if scope.knows("row") and scope.chance(0.3) else "gid"
        index = node(f"# * n + {cell}", slot)
    else:
        index = _any_index(scope, array, value)
    return node(f"{array.name}[#]", index)


def _small(scope):
    """Pick a variable that stays near zero, most often one of the innermost counters."""
    small = [scalar for scalar in scope.scalars if scalar.high is not None]
    return scope.pick(*small, *small[-2:] * 2, *small[-1:] * 3) if small else None


def _slot(scope, value, masked):
    counter = _small(scope)
    if counter and scope.chance(0.5):
        return f"({counter.name} & {SLOTS - 1})" if masked else f"({counter.name} % 100)"
    if scope.chance(0.5):
        return scope.random.randrange(SLOTS) if masked else scope.pick(-1, SLOTS - 1, SLOTS)
    return node(f"(# & {SLOTS - 1})" if masked else f"(# % {SLOTS + 1})", value(scope, "int"))


def displaced(scope, name):
    """Return a coordinate that is moved a little."""
    counters = [s.name for s in scope.scalars if s.name[0] == "i" and s.high is not None]
    return name + scope.pick("", " - 1", " + 1", " + 2", *(f" + {i} - 1" for i in counters))


def _neighbour(scope):
    """Return the index of an element near the work-item's own, as a stencil reads it."""

    def clamped(name, size):
        x = displaced(scope, name)
        return scope.pick(
            name,
            f"Math.min(Math.max({x}, 0), {size} - 1)",
            f"({x} < 0 ? 0 : {x} >= {size} ? {size} - 1 : {x})",
            f"({x} + {size}) % {size}",
        )

    if scope.chance(0.25):
        return clamped("gid", "n")
    return f"{clamped('row', '(n / w)')} * w + {clamped('col', 'w')}"


def _any_index(scope, array, value):
    """Make an index: an affine one that loop optimisations and lanes care for, or a near miss."""
    width, offset = scope.program.width, scope.random.randrange(4)
    forms = [(str(offset), offset), (f"{array.name}.length - 1", 0)]
    if (a := _small(scope)) and (b := _small(scope)):
        forms += [(a.name, a.high)] * 4 + [
            (f"{a.name} + {offset}", a.high + offset),
            (f"{a.name} + {b.name}", a.high + b.high),
            (f"2 * {a.name} + {offset}", 2 * a.high + offset),
            (f"{array.name}.length - 1 - {a.name}", a.high),
        ]
        if scope.knows("w"):
            forms += [(f"{a.name} * w + {b.name}", a.high * width + b.high)] * 3
        if scope.risky():
            wrapping = f"{a.name} * {scope.pick(1 << 30, 1 << 31) - 1} + {b.name}"
            wide = f"{a.name} << {scope.pick(29, 30, 31)}"
            forms += [(text, 0) for text in (f"{a.name} - 1", f"{a.name} - {b.name}")]
            forms += [(wrapping, 0), (wide, 0)]
    if scope.knows("row") and scope.program.range >= width and scope.chance(0.5):
        forms += [(_neighbour(scope), scope.program.range - 1)] * 12
    if scope.risky():
        return scope.pick(*forms)[0] if scope.chance(0.8) else value(scope, "int")
    if (fitting := [text for text, high in forms if high < array.shortest]) and scope.chance(0.8):
        return scope.pick(*fitting)
    return node(f"(# >>> 1) % {array.name}.length", value(scope, "int"))
