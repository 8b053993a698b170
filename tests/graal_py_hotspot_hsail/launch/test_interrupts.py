"""Ctrl-C ends a launch, and leaves the kernel and the device usable."""

import gc
import os
import signal
import threading
import time
from contextlib import contextmanager
from itertools import chain, repeat

import numpy as np
import pytest

import graal_py
from graal_py_hsail.devices.cpu.native import NativeLaunch
from tests.support.java import compile_java

SOURCE = """
class Spin {
    static int launches;

    /** Work-items from `first` on never end, since the state stays odd. */
    static void run(int first, int[] out, int gid) {
        int state = 1;
        while (gid >= first && state != 0) {
            out[gid] = state *= 3;
        }
        out[gid] = -1;
    }

    static void allocating(int first, int[] out, int gid) {
        int[] own = new int[out.length];
        run(first, own, gid);
        out[gid] = gid == 0 ? ++launches : own[gid];
    }

    static void count(long steps, long[] out, int gid) {
        long state = gid;
        for (long i = 0; i < steps; i++) {
            state = state * state + i;
        }
        out[gid] = state;
    }

    static void many(long steps, long[] out, int gid) {
        count(steps, out, gid & 31);
    }

    static void recursive(long steps, long[] out, int gid) {
        out[gid & 31] = calls(steps);
    }

    static long calls(long n) {
        return n < 2 ? 1 : calls(n - 1) ^ calls(n - 2) * 3;
    }
}
"""
MEETING = """
import graal_py.api.Work;

class Meeting {
    /** Each work-item reads what another one has just stored, and notes if that is stale. */
    static void run(int steps, int[] stale, int gid) {
        int[] shared = Work.groupInts(256);
        int own = Work.localId(0);
        for (int step = 1; step != steps; step++) {
            shared[own] = step;
            Work.barrier();
            if (shared[255 - own] != step) stale[0] = 1;
            Work.barrier();
        }
    }
}
"""
DEVICES = ["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)]


@contextmanager
def ctrl_c_after(seconds, handler=signal.default_int_handler):
    """Presses again now and then, since Python drops an exception that comes in a finaliser."""
    previous, is_over = signal.signal(signal.SIGINT, handler), threading.Event()

    def press():
        for delay in chain([seconds], repeat(10)):
            if is_over.wait(delay):
                return
            os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=press).start()
    try:
        yield
    finally:
        is_over.set()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("n", "first"), [(1, 0), (5000, 0), (5000, 4999)])
def test_ctrl_c_ends_an_endless_loop(device, n, first):
    kernel, out = compile_java(SOURCE), np.zeros(n, np.int32)
    kernel.launch(n, n, out, device=device)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.1):
            kernel.launch(n, first, out, device=device)
    out[:] = 0
    time.sleep(0.05)
    assert not out.any()  # No thread is still at work.
    kernel.launch(n, n, out, device=device)
    assert (out == -1).all()


@pytest.mark.parametrize("device", DEVICES)
def test_the_heap_survives_ctrl_c(device):
    kernel, out = compile_java(SOURCE, "allocating"), np.zeros(10, np.int32)
    kernel.launch(10, 10, out, device=device)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.2):
        kernel.launch(10, 0, out, device=device)
    kernel.launch(10, 10, out, device=device)
    assert out.tolist() == [2] + [-1] * 9


def test_the_watchdog_lets_go_of_a_launch_that_it_has_seen():
    def launches():
        gc.collect()
        return sum(type(each) is NativeLaunch for each in gc.get_objects())

    before = launches()
    compile_java(SOURCE, "count").launch(1, 300_000_000, np.zeros(1, np.int64), device="cpu")
    assert launches() <= before


def test_a_handler_that_does_not_raise_lets_the_kernel_go_on():
    kernel, out, calls = compile_java(SOURCE), np.zeros(1, np.int32), []
    kernel.launch(1, 1, out, device="cpu")
    stop = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))

    def handler(number, frame):
        calls.append(number)
        if len(calls) == 2:
            raise KeyboardInterrupt
        stop.start()

    with pytest.raises(KeyboardInterrupt), ctrl_c_after(0.1, handler):
        kernel.launch(1, 0, out, device="cpu")
    assert len(calls) == 2


@pytest.mark.gpu
@pytest.mark.parametrize(
    ("method", "n", "steps"),
    [
        ("count", 32, 1 << 60),
        ("many", 1 << 30, 1 << 20),
        ("recursive", 64, 90),
    ],
)
def test_ctrl_c_soon_leaves_the_gpu_free(method, n, steps):
    kernel, out = compile_java(SOURCE, method), np.zeros(32, np.int64)
    kernel.launch(32, 10, out, device="cuda")
    expected = out.copy()
    start = time.perf_counter()
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(1.5):  # It may compile first.
        kernel.launch(n, steps, out, device="cuda")
    assert time.perf_counter() - start < 10  # The whole launch would take many minutes.
    out[:] = 0
    kernel.launch(32, 10, out, device="cuda")
    assert (out == expected).all()


@pytest.mark.gpu
def test_no_work_item_goes_on_without_the_rest_of_its_group(tmp_path):
    (tmp_path / "Meeting.java").write_text(MEETING)
    kernel = graal_py.compile(tmp_path / "Meeting.java")
    stale = graal_py.to_device(np.zeros(1, np.int32))
    kernel.launch(256, 9, stale, device="cuda", group=256)
    with pytest.raises(KeyboardInterrupt), ctrl_c_after(1):
        kernel.launch(1 << 15, 0, stale, device="cuda", group=256)
    assert not stale.numpy().any()
