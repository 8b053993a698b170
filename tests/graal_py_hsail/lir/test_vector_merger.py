"""Where accesses become vectors, where they must not, and that each lane stays in its place.

Each kernel's body is valid as Java and as Python, which gives the results to expect.
"""

import re

import numpy as np
import pytest

import graal_py
from tests.support.graphs import compile_verified, mnemonics

LOAD_ALL = "w = a[i]; x = a[i + 1]; y = a[i + 2]; z = a[i + 3]; "
STORE_ALL = "b[i] = w; b[i + 1] = x; b[i + 2] = y; b[i + 3] = z"
CASES = {
    "inOrder": (LOAD_ALL + STORE_ALL, "ld_v4 st_v4"),
    "pair": ("w = a[i]; x = a[i + 1]; b[i] = w + x; b[i + 1] = w - x", "ld_v2 st_v2"),
    "constantIndices": ("b[i] = a[2] * 3 + a[3]", "ld_v2"),
    "below": ("i += 2; b[i] = a[i - 1] * 3 + a[i - 2]", "ld_v2"),
    "permutedLoads": (
        "w = a[i + 2]; x = a[i]; y = a[i + 3]; z = a[i + 1]; " + STORE_ALL,
        "ld_v4 st_v4",
    ),
    "permutedStores": (
        LOAD_ALL + "b[i + 3] = w; b[i + 1] = x; b[i] = y; b[i + 2] = z",
        "ld_v4 st_v4",
    ),
    "repeatedValue": ("w = x = z = a[i]; y = gid; " + STORE_ALL, "st_v4"),
    "repeatedLoad": ("b[i] = a[i] + 2 * a[i + 1] + 5 * a[i]", "ld_v2"),
    "repeatedStore": ("b[i] = 1; b[i + 1] = 2; b[i] = 3", "st_v2"),
    "constantLanes": ("w = 7; x = gid; y = -1; z = 0; " + STORE_ALL, "st_v4"),
    "missingLoad": ("b[i] = a[i] + 2 * a[i + 1] + 5 * a[i + 3]", "ld_v2"),
    "missingStore": ("b[i] = 1; b[i + 2] = 2; b[i + 3] = 3", "st_v2"),
    "twoVectors": (
        "w = a[i]; b[i] = w; b[i + 1] = 1; b[i + 5] = w; b[i + 4] = 2",
        "st_v2 st_v2",
    ),
    "gaps": ("w = a[i]; x = a[i + 2]; b[i] = w; b[i + 2] = x", ""),
    "otherArrays": ("w = a[i]; x = b[i + 1]; b[i] = w; a[i + 1] = x", ""),
    "storeBetweenLoads": ("w = a[i]; b[i + 1] = 9; x = a[i + 1]; b[i + 4] = w + 2 * x", ""),
    "loadBetweenStores": ("b[i] = 9; w = a[i]; b[i + 1] = w", ""),
    "storeBetweenStores": ("b[i] = 9; a[i] = 8; b[i + 1] = 7", ""),
    "checkNeedsALane": ("w = a[i]; x = a[i + (w & 3) + 4]; b[i] = x + a[i + 1]", ""),
}
TYPES = {"byte": "i1", "char": "u2", "long": "i8", "float": "f4", "double": "f8"}
SOURCE = "".join(
    [
        "class V { static volatile int p, q;\n",
        "static void volatiles(int gid) { p = 1; q = 2; }\n",
        "static void references(Object[] b, int gid) { b[0] = null; b[1] = null; }\n",
        *(
            f"static void {name}(int[] a, int[] b, int i, int gid) "
            f"{{ i += 8 * gid; int w, x, y, z; {body}; }}\n"
            for name, (body, _) in CASES.items()
        ),
        *(
            f"static void {type}s({type}[] a, {type}[] b, int i, int gid) "
            f"{{ i += 8 * gid; {type} w, x, y, z; {CASES['permutedStores'][0]}; }}\n"
            for type in TYPES
        ),
        "}",
    ]
)


def vectors(kernel):
    return " ".join(sorted(re.findall(r"(?:ld|st)_v\d", " ".join(mnemonics(kernel)))))


def check(kernel, body, device, dtype="i4"):
    """Aliased or not, at odd addresses, and with an array that ends in the middle of a group."""
    for start, aliased, lengths in [
        (0, False, (40, 40)),
        (1, True, (40, 40)),
        *((1, False, (40, 25 + cut)) for cut in range(4)),
        (0, False, (26, 40)),
    ]:
        got, expected = (
            [(np.arange(n + 1) * 37 - 90 * k).astype(dtype)[1:] for k, n in enumerate(lengths, 1)]
            for _ in range(2)
        )
        if aliased:
            got[1], expected[1] = got[0], expected[0]
        message = None
        try:
            for gid in range(4):
                exec(body, {"a": expected[0], "b": expected[1], "i": start + 8 * gid, "gid": gid})
        except IndexError as error:
            message = "Index {} out of bounds for length {}".format(
                *re.findall(r"\d+", str(error))[::2]
            )
        thrown = None
        try:
            kernel.launch(4, *got, start, device=device)
        except graal_py.JavaException as error:
            thrown = error.message
        assert thrown == message
        assert [array.tolist() for array in got] == [array.tolist() for array in expected]


@pytest.mark.parametrize("name", CASES)
def test_lanes(name):
    body, wanted = CASES[name]
    kernel = compile_verified(SOURCE, name)
    assert vectors(kernel) == wanted
    if name != "constantIndices":  # Aliased, its work-items would race.
        check(kernel, body, "sim")


@pytest.mark.parametrize("type", TYPES)
def test_element_types(type, device):
    kernel = compile_verified(SOURCE, f"{type}s")
    assert vectors(kernel) == "ld_v4 st_v4"
    check(kernel, CASES["permutedStores"][0], device, TYPES[type])


@pytest.mark.parametrize("name", ["volatiles", "references"])
def test_never_merged(name):
    assert vectors(compile_verified(SOURCE, name)) == ""


def test_disabled():
    kernel = compile_verified(SOURCE, "inOrder", disable=["vector-merging"])
    assert vectors(kernel) == ""
    check(kernel, CASES["inOrder"][0], "sim")
