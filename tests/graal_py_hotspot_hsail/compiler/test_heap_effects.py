"""What the compiler tells a launch about a kernel's use of the heap."""

import pytest

from tests.support.java import compile_java

SOURCE = """class Effects {
    static final int[] TABLE = {1, 2, 3};
    static int count;

    static void reads(int[] out, int gid) { out[gid] = TABLE[gid] + count; }
    static void field(int[] out, int gid) { count = gid; }
    static void element(int[] out, int gid) { TABLE[gid] = gid; }
    static void copies(int[] out, int gid) { System.arraycopy(TABLE, 0, TABLE, 1, gid); }
    static void check(int gid) { if (gid > 9) throw new IllegalStateException(); }
    static void throwing(int[] out, int gid) { check(gid); }

    static void allocates(int[] out, int gid) {
        int[] own = new int[gid];
        own[gid / 2]++;
        check(own[0]);
    }

    static void catching(int[] out, int gid) {
        for (int i = 0; i < gid; i++) {
            try { check(i); } catch (IllegalStateException e) { out[gid]++; }
        }
    }
}
"""


def signature(method, **options):
    return compile_java(SOURCE, method, **options)._code.kernels[method]


@pytest.mark.parametrize("method", ["reads", "field", "element", "copies", "allocates"])
def test_writing(method):
    assert signature(method).writes_heap == (method != "reads")


@pytest.mark.parametrize("inline", [True, False])
@pytest.mark.parametrize("method", ["throwing", "allocates", "catching"])
def test_allocating_only_to_throw(method, inline):
    found = signature(method, inline_everything=inline)
    assert found.allocates and found.allocates_only_to_throw == (method == "throwing")
