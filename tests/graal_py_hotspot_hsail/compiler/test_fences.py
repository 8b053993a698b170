"""Where fences go in the HSAIL, and what the finalizers make of them. No test here needs a GPU."""

import platform
import re
from functools import cache

import numpy as np
import pytest

from graal_py import DeviceError
from graal_py_hsail.asm.parser import parse_module
from graal_py_hsail.devices.cpu.finalizer import emit_assembly
from graal_py_hsail.devices.cpu.plan import plan_function
from graal_py_hsail.devices.cuda.finalizer import emit_ptx
from graal_py_hsail.devices.llvm.layout import ModuleLayout
from graal_py_hsail.devices.llvm.processor import Processor
from tests.support.graphs import compile_verified

NARROW = ("boolean", "byte", "char", "short")
READERS = "".join(
    f"""
    volatile {type} {type}Flag;
    void read_{type}(int[] out, int i) {{
        boolean ready = {type}Flag{"" if type == "boolean" else " != 0"};
        if (data == 0) out[i] = ready ? 1 : 0;
    }}"""
    for type in NARROW
)
SOURCE = f"""import java.util.*;
class Fences {{
    static final class Box {{ final int v; Box next; Box(int v) {{ this.v = v; }} }}
    static final class Pair {{ final Box box; Pair(int v) {{ box = new Box(v); }} }}
    static final class Stop extends RuntimeException {{ Box box; }}
    static Box last;
    int data, plain;
    Box box;
    volatile Box safe;
    {READERS}
    void read_fenced(int[] out, int i) {{
        int ready = plain;
        java.lang.invoke.VarHandle.acquireFence();
        if (data == 0) out[i] = ready;
    }}

    void publish(int i) {{ box = new Box(77); }}
    static void exchange(Box[] boxes, int[] out, int i) {{
        boxes[i] = new Box(77);
        Box seen = boxes[i ^ 1];
        if (seen != null) out[i] = seen.v;
    }}
    static void nested(Pair[] pairs, int i) {{ pairs[i] = new Pair(i); }}
    static void other_type(Box[] boxes, Pair[] pairs, int i) {{ pairs[i] = new Pair(boxes[i].v); }}
    void safely(int[] out, int i) {{ safe = new Box(i); out[i] = safe.v; }}
    void afterwards(int i) {{ Box b = new Box(i); safe = b; b.next = new Box(1); }}
    static Box chain(int n) {{ Box b = new Box(n); if (n > 0) b.next = chain(n - 1); return b; }}
    static void returned(int i) {{ last = chain(i); }}
    static void keep(Box b, int n) {{ if (n > 0) keep(b, n - 1); else last = b; }}
    static void passed(int i) {{ keep(new Box(i), i); }}
    static void stop(int n) {{
        if (n > 0) stop(n - 1);
        Stop stop = new Stop();
        stop.box = new Box(n);
        throw stop;
    }}
    static void thrown(int i) {{ try {{ stop(i); }} catch (Stop stop) {{ last = stop.box; }} }}
    static void cloned(int i) {{ last = new Box[] {{new Box(i), null}}.clone()[i & 1]; }}

    static void moved(Box[] from, Box[] to, int i) {{ to[i] = from[chain(i).v]; }}
    static void list(int[] out, int i) {{
        List<Box> list = new ArrayList<>();
        for (int k = 0; k <= i; k++) list.add(new Box(k));
        list.get(0).next = new Box(1);
        out[i] = list.get(i).v;
    }}
    static void text(int[] out, int i) {{
        out[i] = new StringBuilder("a").append(i).toString().length();
    }}

    static void race(Box[] boxes, int[] out, int i) {{
        if (i == 0) out[0] = 1;
        boxes[i] = new Box(i);
        if (boxes[i + 2] == null & i == 1) out[0] = 2;
    }}
}}"""


@cache
def kernel(method):
    return compile_verified(SOURCE, method)


def fences(method):
    return re.findall(r"memfence_sc(rel|acq)_agent", kernel(method).hsail)


def steps(method):
    """The fences and the accesses of global memory in a kernel's PTX, with their offsets."""
    ptx = emit_ptx(parse_module(kernel(method).hsail))
    lines = re.findall(r"(?m)^\t(?:{ .*)?((?:fence|[ls][dt]\.(?!param))[^;]*);", ptx)
    return "\n".join(re.sub(r"%[a-z]+\d+", "%", " ".join(line.split())) for line in lines)


@pytest.mark.parametrize("type", NARROW)
def test_a_narrow_volatile_read_is_atomic_and_comes_before_later_reads(type):
    order = r"ld\.relaxed\.gpu.*\nfence\.\w+\.gpu\nld\.global\.b32 %, \[%\+12\]"
    assert re.search(order, steps(f"read_{type}"))


def test_a_plain_read_does_not_sink_past_a_fence():
    assert re.search(r"ld.*\+16\]\nfence\.\w+\.gpu\nld.*\+12\]", steps("read_fenced"))


def test_a_fence_lies_between_a_constructor_and_the_store_of_its_object():
    assert re.search(r"st.*\b77\b.*\n(.*\n)*fence\.\w+\.gpu\nst\.global\.b32", steps("publish"))


def test_looking_for_room_and_claiming_it_order_nothing():
    atomics = re.findall(r"atomic_([a-z]+)_global_([a-z]+)", kernel("publish").hsail)
    assert atomics == [("ld", "rlx"), ("add", "rlx")]


def test_a_fence_lies_between_the_load_of_a_new_object_and_its_fields():
    assert re.search(r"ld.*\+16\]\n(ld.*\n)*fence.*\nld.*\+12\]", steps("exchange"))


@pytest.mark.parametrize("method", ["publish", "nested", "other_type", "afterwards"])
def test_one_release_is_enough_where_no_load_can_meet_a_new_object(method):
    assert fences(method) == ["rel"]


@pytest.mark.parametrize("method", ["returned", "passed", "thrown", "cloned"])
def test_a_new_object_is_followed_to_where_it_is_published(method):
    assert "rel" in fences(method)


@pytest.mark.parametrize("method", ["safely", "moved", "list", "text"])
def test_a_kernel_that_publishes_nothing_by_a_plain_store_has_no_fence(method):
    assert fences(method) == []


def test_the_fences_of_publication_cost_the_cpu_no_instruction_and_no_lanes():
    text = kernel("exchange").hsail
    assert sorted(fences("exchange")) == ["acq", "rel"]
    fenced, bare = (
        emit_assembly(parse_module(hsail)) for hsail in (text, re.sub(r"memfence_\w+;", "", text))
    )
    assert lanes(text) == lanes(re.sub(r"memfence_\w+;", "", text)) > 1
    if platform.machine() == "x86_64":
        barrier = r"mfence|lock\s+or"
        assert re.findall(barrier, fenced) == re.findall(barrier, bare)


def lanes(hsail):
    layout = ModuleLayout(parse_module(hsail))
    (root,) = (function for function in layout.module.functions.values() if function.is_kernel)
    return plan_function(layout, root, Processor.host()).lanes


def test_the_fences_of_publication_hide_no_race():
    assert sorted(fences("race")) == ["acq", "rel"]
    with pytest.raises(DeviceError, match="data race"):
        kernel("race").launch(2, [None] * 4, np.zeros(1, np.int32), check_races=True)
