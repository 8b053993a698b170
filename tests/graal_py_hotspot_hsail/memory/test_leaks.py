"""A kernel that is dropped leaves nothing behind, in Python or in native memory."""

import ctypes
import gc
import json
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import graal_py
from tests.support.java import java_classes

KERNEL = """class K {
    static final int[] TABLE = {1, 2, 3};
    static void run(int[] out, int i) {
        java.util.function.IntSupplier entry = () -> TABLE[i];
        out[i] = entry.getAsInt();
    }
}"""
ROUNDS = 8


class _MallocInfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def _holdings():
    """Counts the bytes that malloc has given out, open files, and the project's live objects."""
    while gc.collect():
        pass
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _MallocInfo
    counts = mallinfo().counts
    homes = (str(type(value).__module__) for value in gc.get_objects())
    objects = sum(home.startswith(("graal_py", "llvmlite")) for home in homes)
    return Counter(bytes=counts[4] + counts[7], files=len(os.listdir("/dev/fd")), objects=objects)  # noqa: PTH208


def _growth_in_each_round(target, device):
    def use_a_kernel():
        kernel, out = graal_py.compile(target), np.zeros(4, np.int32)
        with pytest.raises(graal_py.JavaException):
            kernel.launch(4, out, device=device)
        assert out.tolist() == [1, 2, 3, 0]

    for _ in range(3):
        use_a_kernel()
    _holdings()
    counts = [_holdings()]
    for _ in range(ROUNDS):
        use_a_kernel()
        counts.append(_holdings())
    growth = {what: (counts[-1][what] - counts[0][what]) / ROUNDS for what in counts[0]}
    # One of Python's own tables may grow once, which the median ignores.
    return growth | {"bytes": float(np.median(np.diff([count["bytes"] for count in counts])))}


@pytest.mark.parametrize("device", ["sim", "cpu"])
@pytest.mark.parametrize("no_cache", ["", "1"])
def test_a_dropped_kernel_leaves_nothing_behind(device, no_cache):
    """It runs in a process of its own, where no JVM's threads allocate meanwhile."""
    command = [
        sys.executable,
        "-m",
        "tests.graal_py_hotspot_hsail.memory.test_leaks",
        java_classes(KERNEL) / "K.class",
        device,
    ]
    printed = subprocess.check_output(command, env=os.environ | {"GRAAL_PY_NO_CACHE": no_cache})
    growth = json.loads(printed)
    # llvmlite itself loses 1.5 KiB with each pass builder. A forgotten library would be 9 KiB.
    assert growth.pop("bytes") < 6000
    assert growth == {"files": 0, "objects": 0}


if __name__ == "__main__":
    print(json.dumps(_growth_in_each_round(*sys.argv[1:])))
