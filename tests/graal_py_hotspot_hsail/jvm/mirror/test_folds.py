"""Reductions on a mirror, whose work-groups combine their results by shuffles and group memory."""

from tests.support import gccbrig
from tests.support.mirroring import assert_all_on_mirror, compare
from tests.support.offloading import checking


def test_each_reduction_is_right_for_any_number_of_items(classes, card, tmp_path):
    stderr = compare(checking(tmp_path) | card, "-cp", classes, "Folds")
    assert_all_on_mirror(stderr, [6] * 4)
    modules = [file.read_text() for file in tmp_path.iterdir()]
    assert ["activelanepermute" in text and "st_group" in text for text in modules] == [True] * 4
    if gccbrig.available():
        assert all(map(gccbrig.assemble, modules))
