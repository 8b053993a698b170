"""A launch over a grid of several dimensions, of a kernel that knows only flattened ids."""

import numpy as np
import pytest

from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from graal_py_hsail.devices.interface import Dispatch
from tests.support.java import compile_java

KERNEL = "class K { static void run(int[] out, int i) { out[i] += i + 1; } }"


@pytest.mark.parametrize("device", ["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("policy", ["never", "always"])
def test_a_kernel_sees_each_flattened_id_once(device, policy, monkeypatch):
    monkeypatch.setenv(POLICY_VARIABLE, policy)
    groups, find_kernel = set(), Dispatch.find_kernel
    monkeypatch.setattr(
        Dispatch,
        "find_kernel",
        lambda d, module: groups.add(d.grid.group) or find_kernel(d, module),
    )
    out = np.zeros(73, np.int32)
    compile_java(KERNEL).launch((6, 4, 3), out, group=(2, 4, 1), device=device)
    assert (out.tolist(), groups) == ([*range(1, 73), 0], {(8,)})
