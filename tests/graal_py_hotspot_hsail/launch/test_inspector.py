"""`check_races` and `trace`."""

import re

import numpy as np
import pytest

from graal_py import DeviceError, JavaException
from graal_py_hotspot_hsail.launch import device_heap
from tests.support.java import compile_java

SOURCE = """class Races {
    static int total;
    static volatile int flag;
    static volatile Races published;
    int count;
    int[] data;

    static void sum(int[] out, int gid) {
        out[2] += gid;
    }

    static void shift(int step, int[] out, int gid) {
        int next = out[(gid + step) % out.length];
        out[gid] = next + 1;
    }

    static void farApart(int[] out, int gid) {
        if (gid == 3) out[0] = 1;
        if (gid == 20_000) out[1] = out[0];
    }

    static void lateWriter(int[] out, int gid) {
        out[gid + 1] = out[0];
        if (gid == 0) out[0] = 5;
    }

    static int[] table = new int[3];

    static void tables(int gid) {
        table[2] = gid;
    }

    static void statics(int gid) {
        total++;
    }

    void fields(int gid) {
        if (gid > 40) count = gid;
    }

    static void rows(short[][] m, int gid) {
        m[1][gid / 2 + 3] = 1;
    }

    static void neighbours(byte[] bytes, long[][] m, int gid) {
        bytes[gid] += m[0][0];
        m[gid + 1][0] += m[gid + 1][1];
    }

    static void volatiles(int[] out, int gid) {
        flag = gid;
        out[gid] = flag;
    }

    static void publish(boolean writes, int[] out, int gid) {
        if (gid == 0) {
            Races made = new Races();
            made.data = new int[] {7, 8};
            published = made;
        }
        Races seen = published;
        out[gid] = seen.data[0];
        if (writes) seen.data[1] = gid;
    }

    static void garbage(int[] out, int gid) {
        int[] own = new int[out.length];
        own[gid % 3] = gid;
        out[gid] = own[0] + 100 / (gid % 50 - 49);
    }

    static void hash(String text, int[] out, int gid) {
        out[gid] = text.hashCode();
    }

    static synchronized void locked(int gid) {
        total++;
    }

    static void relay(int[] out, int gid) {
        sum(out, gid);
    }

    static void calls(int[] out, int gid) {
        relay(out, gid);
    }
}
"""


def line(text):
    return next(f"Races.java:{n}" for n, code in enumerate(SOURCE.splitlines(), 1) if text in code)


def race(method, n, *args, **options):
    with pytest.raises(DeviceError, match="data race") as caught:
        compile_java(SOURCE, method, **options).launch(n, *args, check_races=True)
    return str(caught.value).splitlines()[0].removeprefix("data race on ")


def ints(n):
    return np.zeros(n, np.int32)


def test_a_race_names_the_element_the_work_items_and_both_lines():
    assert race("shift", 8, 1, ints(8)) == (
        f"out[0]: work-item 7 reads it at {line('int next')}, "
        f"and work-item 0 writes it at {line('next + 1')}"
    )


def test_work_items_of_different_batches_race():
    assert race("farApart", 20_001, ints(2)) == (
        f"out[0]: work-item 3 writes it at {line('gid == 3')}, "
        f"and work-item 20000 reads it at {line('20_000')}"
    )


def test_a_writer_s_own_read_does_not_hide_the_others():
    assert race("lateWriter", 4, ints(5)).startswith("out[0]: work-item 1 reads")


def test_places_in_the_heap_have_java_s_names():
    assert race("statics", 2).startswith("the static field Races.total: ")
    assert race("tables", 2).startswith("Races.table[2]: ")
    assert race("rows", 2, np.zeros((2, 9), np.int16)).startswith("m[1][3]: work-item 0 writes")
    assert race("publish", 9, True, ints(9)).startswith("element 1 of an array int[]: ")
    kernel = compile_java(SOURCE, "fields")
    with pytest.raises(DeviceError, match=r"field Races.count of this: work-item 41 .* 42 writes"):
        kernel.launch(50, kernel.new("Races"), check_races=True)


@pytest.mark.parametrize("inline", [True, False])
def test_a_race_in_a_callee_names_the_kernel_s_line(inline):
    found = race("calls", 2, ints(3), inline_everything=inline)
    assert found.count(f"{line('out[2]')} (called from {line('relay(out')})") == 2


def test_reading_together_and_writing_apart_is_no_race():
    out = ints(8)
    compile_java(SOURCE, "shift").launch(8, 0, out, check_races=True)
    assert (out == 1).all()
    small, rows = np.zeros(5, np.int8), np.ones((6, 2), np.int64)
    compile_java(SOURCE, "neighbours").launch(5, small, rows, check_races=True)
    assert small.sum() == 5


@pytest.mark.parametrize(
    ("method", "args"), [("volatiles", ()), ("publish", (False,)), ("hash", ("text",))]
)
def test_volatiles_what_they_publish_and_the_jdk_s_caches_are_no_races(method, args):
    out = ints(300)
    compile_java(SOURCE, method).launch(300, *args, out, check_races=True)
    assert out[-1]


def test_reused_memory_and_the_runtime_s_records_are_no_races(monkeypatch):
    monkeypatch.setattr(device_heap, "_MAX_NURSERY", 1 << 16)
    with pytest.raises(JavaException, match="by zero"):
        compile_java(SOURCE, "garbage").launch(600, ints(600), check_races=True)


def test_a_kernel_with_a_lock_says_that_it_is_not_checked():
    with pytest.warns(RuntimeWarning, match="not checked for races"):
        compile_java(SOURCE, "locked").launch(3, check_races=True)


@pytest.mark.parametrize("option", [{"check_races": True}, {"trace": 0}])
def test_only_the_simulator_inspects(option):
    out = ints(3)
    with pytest.raises(ValueError, match="needs the sim device"):
        compile_java(SOURCE, "sum").launch(2, out, device="cpu", **option)
    assert not out.any()


def test_a_trace_follows_one_work_item(capsys):
    compile_java(SOURCE, "shift").launch(8, 0, np.arange(100, 108, dtype=np.int32), trace=5)
    steps = capsys.readouterr().out
    assert re.search(rf"{line('int next')}: ld_global.*// \$s\d+ = 105$", steps, re.MULTILINE)
    assert re.search(rf"{line('next + 1')}: st_global.*// \$s\d+ = 106, ", steps)
    assert steps.count("st_global") == steps.count("ret;") == 1


def test_a_trace_finds_its_work_item_in_a_later_batch(capsys):
    compile_java(SOURCE, "garbage").launch(40, ints(40), trace=39)
    steps = capsys.readouterr().out
    assert steps.count("workitemabsid") == 1
    assert re.search(rf"{line('own[gid % 3]')}: st_global.* = 39, ", steps)


def test_the_traced_work_item_must_exist():
    with pytest.raises(ValueError, match="no work-item 2"):
        compile_java(SOURCE, "sum").launch(2, ints(3), trace=2)
