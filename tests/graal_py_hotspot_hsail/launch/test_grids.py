"""A launch over a grid of several dimensions, which only the dispatcher offers so far."""

import numpy as np
import pytest

from graal_py_hotspot_hsail.launch.launch import Launch
from graal_py_hotspot_hsail.launch.specializer import POLICY_VARIABLE
from graal_py_hotspot_hsail.python.arguments import PythonArguments
from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.grid import Grid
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
    dispatcher, out = compile_java(KERNEL)._runtime().dispatcher, np.zeros(73, np.int32)
    launch = Launch(open_device(device), Grid((6, 4, 3), group=(2, 4, 1)))
    arrays = dispatcher.latest.binder.bind(PythonArguments([out], launch.device), launch)
    assert dispatcher.run(dispatcher.latest, launch) is None
    arrays.write_back()
    assert (out.tolist(), groups) == ([*range(1, 73), 0], {(8,)})
