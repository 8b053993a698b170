"""Kernels on a mirror that use direct buffers, mapped files and memory segments."""

import json

from tests.support.java import JDKS
from tests.support.mirroring import assert_all_on_mirror, compare, on_card, stand_in
from tests.support.offloading import checking, report

LARGE_BUFFERS = 3 * 70 << 20


def test_the_system_and_other_threads_share_a_buffer_with_a_kernel(classes, card, home, tmp_path):
    words = "-cp", classes, "OffHeap", "inputAndOutput", "neighbours"
    assert_all_on_mirror(compare(checking(tmp_path) | card, *words, jdk=home), [8, 30])


def test_only_the_chunks_that_a_launch_touches_are_copied(classes, library, tmp_path):
    env = stand_in(library, totals=tmp_path / "totals")
    assert_all_on_mirror(compare(env, "-cp", classes, "OffHeap", "turnover"), [6])
    assert json.loads((tmp_path / "totals").read_text())["bytes_to_card"] < LARGE_BUFFERS / 3


def test_segments_on_and_off_the_heap(arenas, card):
    assert_all_on_mirror(compare(card, *arenas, "aligned", jdk=JDKS[-1]), [2])


def test_a_launch_is_undone_if_a_copy_could_be_stale_or_cannot_be_made(classes, library):
    done = on_card(stand_in(library), "-cp", classes, "OffHeap", "signalled", "truncated")
    assert done.stdout.split()[0] == "5"  # A JVM may report the missing page at any later time.
    assert [row[:2] for row in report(done.stderr).values()] == [(0, "JVM")] * 2
