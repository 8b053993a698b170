"""Work-items that wait for one another make progress, wherever in their calls they wait."""

import numpy as np
import pytest

from graal_py_hsail.devices.simulator import scheduler
from tests.support.java import compile_java

SOURCE = """
import java.util.concurrent.atomic.AtomicInteger;

class Spinning {
    static final AtomicInteger held = new AtomicInteger(), serving = new AtomicInteger();

    static void lock() { while (!held.compareAndSet(0, 1)) {} }

    static int lockBelow(int depth, int gid) {
        int[] own = {gid, depth, 0};
        if (depth == 0) lock();
        else own[2] = lockBelow(depth - 1, gid);
        return own[depth & 1] + own[2];
    }

    static void lockWithBackOff(int gid) {
        while (!held.compareAndSet(0, 1))
            for (int i = 0; i < gid % 3; i++) serving.get();
    }

    static int await(int ticket) {
        while (serving.get() != ticket) {}
        return 3 * ticket;
    }

    static void count(int[] out, int gid, int value) {
        out[gid] += value;
        out[out.length - 1]++;
        held.set(0);
    }

    static void called(int[] out, int gid) { lock(); count(out, gid, gid); }

    static void recursive(int[] out, int gid) { count(out, gid, lockBelow(gid % 4, gid)); }

    static void backingOff(int[] out, int gid) { lockWithBackOff(gid); count(out, gid, gid); }

    static void repeated(int[] out, int gid) {
        for (int i = 0; i < 2; i++) {
            if ((gid + i) % 2 == 0) lock();
            else lockBelow(1, gid);
            count(out, gid, gid);
        }
    }

    static void lastFirst(int[] out, int gid) {
        int ticket = out.length - 2 - gid;
        count(out, gid, await(ticket));
        serving.set(ticket + 1);
    }
}
"""
N = 24
IDS = np.arange(N)
EXPECTED = {
    "called": [*IDS, N],
    "recursive": [*(sum(d if d % 2 else i for d in range(i % 4 + 1)) for i in IDS), N],
    "backingOff": [*IDS, N],
    "repeated": [*2 * IDS, 2 * N],
    "lastFirst": [*3 * IDS[::-1], N],
}


@pytest.fixture(autouse=True)
def _fail_rather_than_hang(monkeypatch):
    blocks = iter(range(200_000))

    def counted(*arguments, run=scheduler.Scheduler._run_steps):
        assert next(blocks, None) is not None, "the kernel hangs"
        return run(*arguments)

    monkeypatch.setattr(scheduler.Scheduler, "_run_steps", counted)


def run(method, inline_everything=False, **options):
    out = np.zeros(N + 1, np.int32)
    compile_java(SOURCE, method, inline_everything=inline_everything).launch(N, out, **options)
    return out.tolist()


@pytest.mark.parametrize("inline_everything", [False, True])
@pytest.mark.parametrize("method", EXPECTED)
def test_every_work_item_gets_its_turn(method, inline_everything):
    assert run(method, inline_everything) == EXPECTED[method]


@pytest.mark.parametrize("method", ["recursive", "lastFirst"])
def test_in_calls_that_are_split_to_save_memory(method, monkeypatch):
    monkeypatch.setattr(scheduler, "STACK_BUDGET", 300)
    assert run(method) == EXPECTED[method]


def test_the_lock_orders_what_it_guards():
    assert run("recursive", check_races=True) == EXPECTED["recursive"]
