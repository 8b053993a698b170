"""Loops that carry values, which a mirror's kernel gives to a warp if there are few items."""

import pytest

from tests.support import gccbrig
from tests.support.java import JDKS
from tests.support.mirroring import assert_all_on_mirror, compare, stand_in
from tests.support.offloading import checking, report


def have_warps(folder):
    return ["may have warps" in file.read_text() for file in folder.iterdir()]


@pytest.mark.parametrize(
    ("method", "launches", "warps"),
    [("shared", [1] * 5, [True] * 5), ("alone", [1] * 3, [False] * 3), ("sizes", [2], [True])],
)
def test_a_warp_shares_a_loop_only_if_it_gets_the_results_of_java(
    classes, card, tmp_path, method, launches, warps
):
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "Recurrences", method, jdk=JDKS[-1])
    assert_all_on_mirror(stderr, launches)
    assert have_warps(tmp_path) == warps
    if gccbrig.available():
        assert all(gccbrig.assemble(file.read_text()) for file in tmp_path.iterdir())


def test_warps_and_overlapping_can_each_be_disabled(classes, library, tmp_path_factory):
    reads = []
    for disabled in ("disable=tiling", "disable=tiling,disable=overlapping"):
        env = checking(folder := tmp_path_factory.mktemp("hsail")) | stand_in(library)
        compare(env, "-cp", classes, "Recurrences", "sizes", options=f"device=cuda,{disabled}")
        assert have_warps(folder) == [False]
        reads.append(next(folder.iterdir()).read_text().count("ld_global"))
    assert reads[0] >= reads[1] + 8


def test_a_launch_is_undone_if_one_lane_fails_or_two_rows_are_one(classes, library, tmp_path):
    env = checking(tmp_path) | stand_in(library)
    stderr = compare(env, "-cp", classes, "Recurrences", "failures")
    assert [row[:2] for row in report(stderr).values()] == [(1, "cuda")]
    assert have_warps(tmp_path)[0]


def test_both_passes_of_a_parallel_prefix_go_by_shuffles(classes, card, tmp_path):
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "Recurrences", "prefixes")
    assert_all_on_mirror(stderr, [5])
    assert have_warps(tmp_path) == [True, True]
