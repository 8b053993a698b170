"""Kernels on a card's mirror of the heap, against `java`."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

from tests.support import gccbrig
from tests.support.java import JDKS
from tests.support.mirroring import assert_all_on_mirror, compare, on_card, stand_in
from tests.support.offloading import HEAPS, VERIFYING, checking, report

GRIDS = 16 << 20
KERNELS = "stencil", "product", "borders", "filter", "backwards", "running", "ring", "window"


def test_no_write_is_lost_while_other_threads_write_and_collect(
    classes, card, jdk, collector, references, request
):
    launches = 400 if request.config.getoption("sweep") else 60
    jvm = "-Xmx64m", f"-XX:+Use{collector}GC", HEAPS[references], *VERIFYING, "-Xlog:disable"
    words = "-cp", classes, "Residency", "neighbours", launches
    rows = report(compare(card, *words, jdk=jdk, jvm=jvm)).values()
    # A launch is put off while the JVM has an array in native code, or has collected too often.
    assert [(count > 0.9 * launches, device) for count, device, _ in rows] == [(True, "cuda")] * 2


def test_native_code_and_the_system_see_what_a_kernel_wrote(classes, card, home):
    stderr = compare(card, "-cp", classes, "Residency", "nativeCode", 1 << 20, jdk=home)
    assert_all_on_mirror(stderr, [8])


def test_the_elements_of_an_atomic_array_are_updated_on_the_card(classes, card, home):
    assert_all_on_mirror(compare(card, "-cp", classes, "AtomicHistogram", jdk=home), [1])


def test_only_what_the_host_touches_moves(classes, library, tmp_path):
    env = stand_in(library, totals=tmp_path / "totals")
    stderr = compare(env, "-cp", classes, "Residency", "plate", 60)
    assert_all_on_mirror(stderr, [60])
    totals = json.loads((tmp_path / "totals").read_text())
    # Copies would move 120 times the grids. So slow a card is sent much that it has not asked for.
    assert GRIDS < totals["bytes_to_card"] + totals["bytes_from_card"] < 12 * GRIDS
    assert f"{totals['bytes_to_card'] / 1e6:.1f} MB went to the GPU" in stderr


def test_data_is_evicted_to_make_room_or_else_stays_on_the_host(classes, library):
    env = stand_in(library, memory_size=200 << 20)
    stderr = compare(env, "-cp", classes, "Residency", "large", 30, jvm=["-Xmx512m"])
    ((launches, device, rest),) = report(stderr).values()
    assert (launches, device) == (7, "cuda") and "does not fit in the GPU's free memory" in rest


def test_a_fault_that_loses_data_ends_the_program(classes, library):
    done = on_card(stand_in(library, faulting_launch=40), "-cp", classes, "Residency", "unread", 50)
    assert (done.returncode, done.stdout) == (1, "")
    assert "error: the program's data was lost on the GPU (CUDA_ERROR_" in done.stderr


def test_a_fault_that_loses_nothing_leaves_the_work_to_the_host(classes, library):
    stderr = compare(stand_in(library, faulting_launch=1), "-cp", classes, "Residency", "unread", 3)
    assert [row[:2] for row in report(stderr).values()] == [(0, "JVM")]


def test_a_launch_that_waits_for_the_host_is_undone(classes, library):
    stderr = compare(stand_in(library), "-cp", classes, "Residency", "waiting", 4)
    # Whether the second job is tried often enough to be kept is up to the system's scheduler.
    assert [row[:2] for row in report(stderr).values()] in ([(1, "cuda")], [(2, "cuda")])


def test_a_thread_gets_its_turn_between_launches_though_it_is_slow_to_wake(classes, library):
    def run_as_a_batch():
        """A batch's threads never take the processor from each other when they wake."""
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        return on_card(stand_in(library), "-cp", classes, "Residency", "turns", 10)

    with ThreadPoolExecutor(1) as pool:  # The settings end with its thread.
        done = pool.submit(run_as_a_batch).result()
    assert done.stdout == "true\n", done.stderr
    assert [row[1] for row in report(done.stderr).values()] == ["cuda"]


def test_a_row_is_shared_among_threads_only_if_its_iterations_are_independent(
    classes, card, tmp_path
):
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "RowTasks")
    assert_all_on_mirror(stderr, [1] * 7)
    files = sorted(tmp_path.iterdir(), key=lambda file: file.stat().st_mtime_ns)
    assert ["rows are spread" in file.read_text() for file in files] == [True] * 3 + [False] * 4


def test_rows_may_be_shared_ragged_or_null(classes, library, request, tmp_path):
    trials, kernels = (2000, KERNELS) if request.config.getoption("sweep") else (60, KERNELS[:2])
    env, jvm = checking(tmp_path) | stand_in(library), ["-XX:-OmitStackTraceInFastThrow"]
    stderr = compare(env, "-cp", classes, "Nests", trials, *kernels, jvm=jvm, jdk=JDKS[-1])
    launches = [row[0] for row in report(stderr).values()]
    assert len(launches) == len(kernels)
    assert all(trials / 10 < count < trials for count in launches), stderr
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert len(modules) >= len(kernels)
    if gccbrig.available():
        assert all(map(gccbrig.assemble, modules))


def test_without_flags_a_slow_card_is_tried_and_given_up(classes, library):
    """The stand-in runs one thread at a time, and so is slower than the host."""
    env = stand_in(library) | {"GRAAL_PY_NO_CACHE": "1"}
    done = on_card(env, "-cp", classes, "UntilTold", "card", options="report")
    assert done.stdout.split()[0] == "true"
    ((_, device, rest),) = report(done.stderr).values()
    assert (device, rest.partition("off the GPU: ")[2]) == ("cpu", "cuda was slower")
