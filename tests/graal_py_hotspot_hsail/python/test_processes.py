"""One kernel in several threads, in other processes, and over many launches."""

import copy
import gc
import multiprocessing
import pickle
import shutil
import sys
import threading
import time
import weakref
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from operator import methodcaller
from pathlib import Path

import numpy as np
import pytest

import graal_py
from graal_py import CompileError, JavaException
from graal_py_hotspot_hsail.compiler import classes
from tests.support.java import compile_java, java_classes

SOURCE = """import java.util.function.IntUnaryOperator;

class Shared {
    static int launches;
    static IntUnaryOperator function = x -> x;
    static int[] last;

    static class Step {
        int size;
        int[] log;

        Step(int size, int[] log) { this.size = size; this.log = log; }
        int next(int x) { return x + size; }
    }

    static void divide(int by, int[] out, int gid) {
        out[gid] = (gid + 1000) / by;
    }

    static void count(int[] out, int gid) {
        int[] own = new int[out.length];
        own[gid] = gid;
        out[gid] = gid == 0 ? ++launches : own[gid];
        if (gid == 1) last = own;
    }

    static void compose(Step step, int[] out, int gid) {
        IntUnaryOperator before = function;
        function = x -> step.next(10 * before.applyAsInt(x));
        step.log[0] = out[0] = function.applyAsInt(0);
    }

    static void logs(Step step, int gid) {
        step.log[0] = step.size;
    }

    static volatile int rounds;

    static void awaits(int[] flags, int gid) {
        while (flags[0] == 0) flags[1] = ++rounds;
    }

    static void fail(int gid) {
        throw new IllegalStateException(++launches == 1 ? "first" : "later");
    }
}

class Unused {
    int value = 7;
}
"""


def ints(n):
    return np.zeros(n, np.int32)


@pytest.fixture
def restless():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_each_thread_gets_its_own_results_and_its_own_exception(device, restless):
    kernel = compile_java(SOURCE, "divide")

    def launch(number):
        by, out = number % 5, ints(70_000 if number % 9 == 0 else 50)
        try:
            kernel.launch(len(out), by, out, device=device)
        except JavaException:
            return by == 0
        return by != 0 and (out == (np.arange(len(out)) + 1000) // by).all()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(launch, range(120)))


def test_launches_that_use_the_heap_take_turns(cuda, restless):
    kernel = compile_java(SOURCE, "count")

    def launch(number):
        step = kernel.new("Step", number, ints(1))
        kernel.launch(20, out := ints(20), device=("sim", "cpu", cuda)[number % 3])
        assert step.size == number and out[1:].tolist() == list(range(1, 20))
        return out[0]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(launch, range(30))) == list(range(1, 31))


def test_a_copy_has_the_statics_and_the_objects_and_then_goes_its_own_way():
    kernel, out = compile_java(SOURCE, "compose"), ints(1)
    step = kernel.new("Step", 1, log := ints(1))
    kernel.launch(1, step, out)
    twin, twin_step, twin_log = pickle.loads(pickle.dumps((kernel, step, log)))
    assert twin.hsail == kernel.hsail and twin_step.log is twin_log
    twin.launch(1, twin.new("Step", 2, twin_log), out, device="cpu")
    twin.launch(1, twin_step, out)
    assert (out[0], twin_log[0], log[0]) == (121, 121, 1)
    kernel.launch(1, step, out)
    assert out[0] == 11
    third = copy.deepcopy(twin)
    third.launch(1, third.new("Step", third.new("Unused").value, log), out)
    assert out[0] == 1217


@pytest.mark.parametrize("in_jar", [False, True])
def test_a_pickle_needs_the_class_files_no_more(tmp_path, in_jar):
    folder = shutil.copytree(java_classes(SOURCE), tmp_path / "classes")
    with zipfile.ZipFile(folder / "all.jar", "w") as jar:
        for file in folder.glob("*.class"):
            jar.write(file, file.name)
    kernel = graal_py.compile("Shared", "count", classpath=folder / "all.jar" if in_jar else folder)
    shutil.rmtree(folder)
    twin, out = pickle.loads(pickle.dumps(kernel)), ints(3)
    twin.launch(3, out)
    assert out.tolist() == [1, 1, 2]


def test_a_pickle_needs_the_same_release(monkeypatch):
    data = pickle.dumps(compile_java(SOURCE, "divide"))
    monkeypatch.setattr(classes, "__version__", "another")
    with pytest.raises(CompileError, match="was pickled with"):
        pickle.loads(data)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["spawn", "fork"])
def test_a_worker_process_runs_a_kernel_and_returns_its_exception(start):
    kernel = compile_java(SOURCE, "fail")
    with pytest.raises(JavaException, match="first"):
        kernel.launch(1, device="cpu")
    pool = multiprocessing.get_context(start).Pool(1)
    with pool, pytest.raises(JavaException, match="later") as caught:
        pool.apply_async(methodcaller("launch", 1, device="cpu"), [kernel]).get(300)
    assert caught.value.stack_trace[0].method == "fail"


def _holdings():
    gc.collect()
    sys._clear_type_cache()
    process = Path("/proc/self")
    pages = int((process / "statm").read_text().split()[1])
    mappings = (process / "maps").read_text().count("\n")
    files = len(list((process / "fd").iterdir()))
    return np.array([sys.getallocatedblocks(), pages, mappings, files, threading.active_count()])


@pytest.mark.parametrize("method", ["divide", "count"])
def test_ten_thousand_launches_leak_nothing(device, method, monkeypatch):
    monkeypatch.setenv("GRAAL_PY_SPECIALIZE", "never")  # Whether it does depends on timings.
    kernel = compile_java(SOURCE, method)
    rounds = 10_000 if (device, method) == ("cpu", "divide") else 500

    def launch_many(rounds):
        for number in range(rounds):
            scalars = [number % 5] if method == "divide" else []
            with suppress(JavaException):
                kernel.launch(2, *scalars, out := ints(1000), device=device, heap_size=1 << 19)
        return weakref.ref(out)

    launch_many(200)
    before = _holdings()
    array = launch_many(rounds)
    assert (_holdings() - before < [400, 300, 20, 1, 3]).all()
    assert array() is None


def test_the_arrays_of_dropped_objects_are_soon_let_go():
    kernel = compile_java(SOURCE, "logs")
    arrays = []
    for _ in range(300):
        arrays.append(weakref.ref(log := ints(1)))
        kernel.launch(1, kernel.new("Shared$Step", 5, log))
        assert log[0] == 5
    assert sum(array() is not None for array in arrays) < 60


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_forked_during_another_thread_s_launch_does_not_hang():
    busy, plain = compile_java(SOURCE, "awaits"), compile_java(SOURCE, "divide")
    flags = ints(2)

    def child():
        plain.launch(1, 1, ints(1))
        with pytest.raises(graal_py.Error, match="forked while another thread"):
            busy.launch(1, ints(2))

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    with ThreadPoolExecutor() as pool:
        pool.submit(busy.launch, 1, flags)
        while not flags[1]:
            time.sleep(0.01)
        process.start()
        flags[0] = 1
    process.join(60)
    assert process.exitcode == 0
