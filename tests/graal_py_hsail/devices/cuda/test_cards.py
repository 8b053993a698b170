"""A machine with several GPUs, played by a stand-in for the driver."""

import pickle
import sys

import numpy as np
import pytest

from graal_py import DeviceError, to_device
from graal_py_hsail import devices
from tests.support.command_line import graal_py
from tests.support.cuda_driver import FakeDriver
from tests.support.java import compile_java


@pytest.fixture(autouse=True)
def _three_cards(monkeypatch):
    api = FakeDriver()
    api.cards = 3
    monkeypatch.setitem(sys.modules, "cuda.bindings.driver", api)
    monkeypatch.setattr(devices, "_opened", {})


def test_a_number_picks_a_card():
    assert devices.open_device("cuda:0") is devices.open_device("cuda")
    last = devices.open_device("cuda:2")
    assert (last.name, last.driver.ordinal) == ("cuda:2", 2)
    with pytest.raises(DeviceError, match="no device cuda:3; the last visible GPU is cuda:2"):
        devices.open_device("cuda:3")


@pytest.mark.parametrize("name", ["cuda:", "cuda:-1", "cuda:one", "cpu:0"])
def test_a_malformed_name_is_refused(name):
    with pytest.raises(ValueError, match="unknown device"):
        devices.open_device(name)


def test_the_command_lists_every_card():
    rows = [line.split()[:2] for line in graal_py("devices").stdout.splitlines()]
    assert rows[2:] == [[name, "available"] for name in ("cuda", "cuda:1", "cuda:2")]


def test_an_array_on_another_card_is_refused_by_name():
    kernel = compile_java("class K { static void run(int[] out, int i) { out[i] = i; } }")
    array = pickle.loads(pickle.dumps(to_device(np.zeros(4, np.int32), "cuda:1")))
    with pytest.raises(ValueError, match="out is on cuda:1, but the launch is on cuda:2"):
        kernel.launch(4, array, device="cuda:2")
    assert devices.open_device("cuda:1").adopt(array, "out").shape == (4,)
