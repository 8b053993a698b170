"""Litmus tests of Java's memory model, which count outcomes that it forbids.

They are meant for a GPU, where they run millions of races. On `sim` and `cpu` they are small, and
mostly show that each kind of access reads what was written.
"""

from typing import NamedTuple

import numpy as np
import pytest

from tests.support.java import compile_java


class Flag(NamedTuple):
    """How a flag is written and read. In the Java, {} is its name and `on` its new state."""

    write: str
    read: str
    is_sequential: bool  # Whether a later read cannot pass the write.


# The two states of each type. The second fills all its bytes, and is negative if it can be.
STATES = {
    "boolean": ("false", "true"),
    "byte": ("(byte) 0", "(byte) -2"),
    "char": ("(char) 0", "(char) 0xfedc"),
    "short": ("(short) 0", "(short) -300"),
    "int": ("0", "-70000"),
    "long": ("0L", "-5000000000L"),
    "float": ("0f", "-1.5f"),
    "double": ("0d", "-1.1"),
    "Object": ("null", "ALL"),
}


def state(type):
    return f"(on ? {STATES[type][1]} : {STATES[type][0]})"


def volatile(type):
    return Flag(f"m.{type}{{}} = {state(type)};", f"m.{type}{{}} == {STATES[type][1]}", True)


def handle(type, write, read, is_sequential=False, element=False):
    call = f"{type}s.%s(m.{type}s, {{}}" if element else f"{type}{{}}.%s(m"
    is_on = f"({type}) {call % read}) == {STATES[type][1]}"
    return Flag(f"{call % write}, {state(type)});", is_on, is_sequential)


def fenced(type, before, after, acquire):
    """A plain field, with fences."""
    write = f"{before} m.plain_{type}{{}} = {state(type)}; {after}"
    return Flag(write, f"{acquire}(m.plain_{type}{{}} == {STATES[type][1]})", bool(after))


FLAGS = {f"volatile_{type}": volatile(type) for type in STATES} | {
    "handle_volatile": handle("short", "setVolatile", "getVolatile", True),
    "handle_element": handle("byte", "setVolatile", "getVolatile", True, element=True),
    "handle_acquire_int": handle("int", "setRelease", "getAcquire"),
    "handle_acquire_boolean": handle("boolean", "setRelease", "getAcquire"),
    "handle_exchange": handle("char", "getAndSet", "getVolatile", True),
    "handle_opaque": Flag(
        "VarHandle.releaseFence(); byte{}.setOpaque(m, (byte) (on ? 1 : 0));",
        "acquire((byte) byte{}.getOpaque(m) == 1)",
        False,
    ),
    "atomics": Flag(
        "int{}.compareAndSet(m, on ? 0 : 1, on ? 1 : 0);", "(int) int{}.getAndAdd(m, 0) == 1", True
    ),
    "one_sided_fences": fenced("int", "VarHandle.releaseFence();", "", "acquire"),
    "narrow_fences": fenced("boolean", "VarHandle.storeStoreFence();", "", "loadLoad"),
    "full_fences": fenced("long", "VarHandle.fullFence();", "VarHandle.fullFence();", "full"),
}

RESET, MESSAGE, READ_ONLY, BUFFERING = range(4)
EARLY, LATE, FORBIDDEN = range(1, 4)

RACE = """
    static void %(name)s(int test, int delay, int pairs, int[] next, int[] seen, int i) {
        for (int at = i %% pairs; at < ROUNDS * pairs; at += pairs) {
            Message m = ALL[at];
            boolean on = test != 0;
            if (test == 0) {
                m.data = 0; %(write_a)s %(write_b)s
            } else if (test == 3) { // Store buffering: one of the two must see the other's flag.
                if (i < pairs) {
                    %(write_a)s
                    seen[at] = %(read_b)s ? 1 : 0;
                } else {
                    %(write_b)s
                    seen[at + ROUNDS * pairs] = %(read_a)s ? 1 : 0;
                }
            } else if (i < pairs) { // Message passing: who sees the flag sees the data.
                if (test == 1) {
                    m.data = 1 + chase(next, at, delay);
                    %(write_a)s
                }
            } else {
                int x = chase(next, at + m.neighbour, at %% 4); // The data's line is now cached.
                m = ALL[x < 0 ? 0 : at];
                boolean ready = %(read_a)s;
                int data = m.data;
                // The flag is needed late and on one path only, which tempts a compiler to sink it.
                if (data == 0 && four(next, four(next, four(next, four(next, x)))) >= 0) {
                    seen[at] = ready ? 3 : 1;
                } else {
                    seen[at] = %(read_a)s ? 2 : 1;
                }
            }
        }
    }
"""


def race(name, flag):
    parts = {
        f"{verb}_{which.lower()}": code.replace("{}", which)
        for verb, code in (("write", flag.write), ("read", flag.read))
        for which in "AB"
    }
    return RACE % {"name": name, **parts}


def each_flag(line, types):
    return "\n".join(line.format(t=type, f=f"{type}{x}") for type in types for x in "AB")


FLAG_SOURCE = f"""import java.lang.invoke.*;
class Flags {{
    static final class Message {{
        int data, neighbour;
        final byte[] bytes = new byte[4];
        {each_flag("volatile {t} {f};", STATES)}
        {each_flag("{t} plain_{f};", ["boolean", "int", "long"])}
    }}

    static final int A = 1, B = 2, ROUNDS = 4;
    static Message[] ALL;
    static final VarHandle bytes = MethodHandles.arrayElementVarHandle(byte[].class);
    {each_flag('static final VarHandle {f} = find("{f}", {t}.class);', [*STATES][:5])}

    static VarHandle find(String name, Class<?> type) {{
        try {{
            return MethodHandles.lookup().findVarHandle(Message.class, name, type);
        }} catch (ReflectiveOperationException e) {{
            throw new AssertionError(e);
        }}
    }}

    static int chase(int[] next, int x, int steps) {{
        for (int k = 0; k < steps; k++) x = next[x];
        return x;
    }}

    static int four(int[] next, int x) {{ return next[next[next[next[x]]]]; }}
    static boolean acquire(boolean read) {{ VarHandle.acquireFence(); return read; }}
    static boolean loadLoad(boolean read) {{ VarHandle.loadLoadFence(); return read; }}
    static boolean full(boolean read) {{ VarHandle.fullFence(); return read; }}
    {"".join(race(name, flag) for name, flag in FLAGS.items())}
}}"""


def flag_source(pairs):
    filled = f"""static final Message[] ALL = new Message[ROUNDS * {pairs}];
        static {{ for (int i = 0; i < ALL.length; i++) ALL[i] = new Message(); }}"""
    return FLAG_SOURCE.replace("static Message[] ALL;", filled)


def on_devices(cases, quick):
    """Each case on the GPU and on `sim`, but on `cpu` only the quick ones unless in a sweep."""
    for case in cases:
        yield pytest.param("sim", case)
        yield pytest.param("cpu", case, marks=() if case in quick else pytest.mark.sweep)
        yield pytest.param("cuda", case, marks=pytest.mark.gpu)


@pytest.mark.parametrize(
    ("device", "name"), [*on_devices(FLAGS, ["volatile_short", "full_fences"])]
)
def test_a_flag_orders_what_is_around_it(device, name):
    pairs, launches = (2048, 400) if device == "cuda" else (8, 1)
    kernel, messages = compile_java(flag_source(pairs), name), 4 * pairs
    chain = np.random.default_rng(0).permutation(128 * pairs).astype(np.int32)

    def launch(test, delay=0):
        seen = np.zeros((2, messages), np.int32)
        kernel.launch(2 * pairs, test, delay, pairs, chain, seen.reshape(-1), device=device)
        return seen

    stale = buffered = 0
    for number in range(launches):
        launch(RESET)
        if FLAGS[name].is_sequential and number % 4 == 0:
            buffered += int((~launch(BUFFERING).any(axis=0)).sum())
            launch(RESET)
        stale += int((launch(MESSAGE, number % 16)[0] == FORBIDDEN).sum())
    assert (stale, buffered) == (0, 0)
    assert (launch(READ_ONLY)[0] == LATE).all()
    launch(RESET)
    assert (launch(READ_ONLY)[0] == EARLY).all()


# How to make an object of an odd `x`, and when one that is `seen` is whole.
OBJECTS = {
    "final_fields": ("new Box(x)", "((Box) seen).isWhole()"),
    "header": ("x % 4 == 1 ? new Box(x) : new Object[0]", "seen instanceof Box != isArray(seen)"),
    "array": ("new long[3]", "((long[]) seen).length == 3 && ((long[]) seen)[2] == 0"),
    "reachable": ("new Holder(x)", "((Holder) seen).boxes[0].isWhole()"),
    "string": ("Integer.toString(100000 + (x >>> 18))", "((String) seen).charAt(0) == '1'"),
}
# How to store a `value` in slot `at`, and how to read that.
SLOTS = {
    "element": ("slots[at] = value", "slots[at]"),
    "field": ("cells[at].value = value", "cells[at].value"),
    "handle": ("ELEMENTS.set(slots, at, value)", "(Object) ELEMENTS.get(slots, at)"),
    "copy": ("System.arraycopy(new Object[] {value}, 0, slots, at, 1)", "slots[at]"),
    "clone": ("cells[at].value = value", "cells[at].copy().value"),
}
PUBLICATIONS = {what: (what, "element") for what in OBJECTS}
PUBLICATIONS |= {how: ("final_fields", how) for how in SLOTS if how != "element"}

PUBLISH = """
    static void %s(int[] counts, int i) {
        int x = i * 0x9E3779B9 + 1;
        for (int k = 0; k < 4; k++) {
            x = x * 1664525 + 1013904223 | 1;
            int at = (x >>> 8) %% slots.length;
            Object value = %s;
            %s;
            for (int r = 0; r < 8; r++) {
                x = x * 1664525 + 1013904223;
                at = (x >>> 8) %% slots.length;
                Object seen = %s;
                if (seen != null) counts[2 * i + (%s ? 0 : 1)]++;
            }
        }
    }
"""


def publication_source(slots):
    kernels = "".join(
        PUBLISH % (name, OBJECTS[what][0], *SLOTS[how], OBJECTS[what][1])
        for name, (what, how) in PUBLICATIONS.items()
    )
    return f"""import java.lang.invoke.*;
class Publication {{
    static final class Box {{
        final int a, b;
        final long c;
        Box(int x) {{ a = b = x; c = x; }}
        boolean isWhole() {{ return a != 0 && a == b && a == c; }}
    }}

    static final class Holder {{
        final Box[] boxes;
        Holder(int x) {{ boxes = new Box[] {{new Box(x)}}; }}
    }}

    static final class Cell implements Cloneable {{
        Object value;

        Cell copy() {{
            try {{
                return (Cell) clone();
            }} catch (CloneNotSupportedException e) {{
                return null;
            }}
        }}
    }}

    static final Object[] slots = new Object[{slots}];
    static final Cell[] cells = new Cell[{slots}];
    static final VarHandle ELEMENTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static {{ for (int i = 0; i < cells.length; i++) cells[i] = new Cell(); }}
    static boolean isArray(Object seen) {{ return seen instanceof Object[]; }}
    {kernels}
}}"""


@pytest.mark.parametrize(("device", "name"), [*on_devices(PUBLICATIONS, ["final_fields", "array"])])
def test_an_object_that_is_published_through_a_race_is_whole(device, name):
    size, slots, launches = (1 << 16, 1 << 12, 6) if device == "cuda" else (32, 8, 1)
    kernel = compile_java(publication_source(slots), name)
    counts = np.zeros((size, 2), np.int32)
    for _ in range(launches):
        kernel.launch(size, counts.reshape(-1), device=device)
    whole, broken = counts.sum(axis=0).tolist()
    assert broken == 0 < whole
