"""Filters on a mirror, whose warps pack the values that pass."""

import json

from tests.support import gccbrig
from tests.support.mirroring import assert_all_on_mirror, compare, stand_in
from tests.support.offloading import checking

RARE_ITEMS = 1 << 20


def test_the_values_that_pass_keep_their_order(classes, card, tmp_path):
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "Filters", "sizes")
    assert_all_on_mirror(stderr, [6] * 3)
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert ["activelanemask" in text for text in modules] == [True] * 3
    if gccbrig.available():
        assert all(map(gccbrig.assemble, modules))


def test_less_than_a_byte_comes_back_for_an_item_that_is_dropped(classes, library, tmp_path):
    env = stand_in(library, totals=tmp_path / "totals")
    assert_all_on_mirror(compare(env, "-cp", classes, "Filters", "rare"), [1])
    assert json.loads((tmp_path / "totals").read_text())["bytes_from_card"] < RARE_ITEMS / 2
