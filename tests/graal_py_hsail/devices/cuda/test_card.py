"""What only the cuda device does, on a real GPU."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from graal_py_hsail.devices import open_device
from graal_py_hsail.devices.gpu.arrays import to_device
from tests.support.launching import HEADER, load

pytestmark = pytest.mark.gpu

INCREMENT = f"""{HEADER}
kernel &run(kernarg_u64 %a) {{
    workitemabsid_u64 $d0, 0; ld_kernarg_u64 $d1, [%a]; mad_u64 $d0, $d0, 4, $d1;
    ld_global_align(4)_s32 $s0, [$d0]; add_s32 $s0, $s0, 1; st_global_align(4)_s32 $s0, [$d0]; ret;
}};"""


@pytest.fixture
def increment():
    module, card = load("cuda", INCREMENT), open_device("cuda")

    def launch(array):
        address, _ = card.locate(array, np.dtype(np.int32))
        module.launch(len(array), address or card.adopt(array, "array").address)

    return launch


def test_buffers_are_aligned():
    buffers = [open_device("cuda").map("b", np.zeros(size, np.uint8)) for size in (0, 1, 300, 1)]
    assert [buffer.address % 256 for buffer in buffers] == [0] * 4


def test_arrays_stay_on_the_card_in_any_thread(increment):
    def work(start):
        array = to_device(np.full(1000, start, np.int32))
        for _ in range(20):
            increment(array)
        return array.numpy().tolist()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(8))) == [[start + 20] * 1000 for start in range(8)]


def test_cupy_works_on_our_arrays(increment):
    cupy = pytest.importorskip("cupy")
    array = to_device(np.arange(5, dtype=np.int32))
    cupy.asarray(array)[:] *= 2
    increment(array)
    assert array.numpy().tolist() == [1, 3, 5, 7, 9]


def test_a_launch_follows_the_work_on_cupys_stream(increment):
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        array = cupy.zeros(1 << 26, cupy.int32)
        for _ in range(50):
            array *= 0
        increment(array)
        assert (array == 1).all()


def test_a_launch_follows_the_work_on_pytorchs_stream(increment):
    torch = pytest.importorskip("torch")
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.zeros(1 << 26, dtype=torch.int32, device="cuda")
        for _ in range(50):
            tensor *= 0
        increment(tensor)
        assert (tensor == 1).all()


@pytest.mark.parametrize("own", [False, True], ids=["CuPy's array", "ours"])
@pytest.mark.parametrize("blocking", [False, True], ids=["default stream", "blocking stream"])
def test_a_launch_follows_work_that_the_default_stream_would_follow(increment, own, blocking):
    cupy = pytest.importorskip("cupy")
    array = to_device(np.ones(4, np.int32)) if own else cupy.ones(4, cupy.int32)
    view = cupy.asarray(array)
    view *= 0
    increment(array)
    with cupy.cuda.Stream() if blocking else cupy.cuda.Stream.null as stream:
        keep_busy(cupy, 2e8)
        view *= 0
    increment(array)
    stream.synchronize()
    assert view.tolist() == [1] * 4


def keep_busy(cupy, cycles):
    """Queue one thread that takes so many clock cycles."""
    body = f"for (long long start = clock64(); clock64() - start < {int(cycles)};);"
    cupy.RawKernel(f'extern "C" __global__ void spin() {{ {body} }}', "spin")((1,), (1,), ())


def test_a_launch_and_its_copies_end_while_the_default_stream_is_busy(increment):
    cupy = pytest.importorskip("cupy")
    increment(to_device(np.zeros(4, np.int32)))  # Loading code and allocating may wait.
    keep_busy(cupy, 4e9)
    increment(array := to_device(np.zeros(4, np.int32)))
    assert array.numpy().tolist() == [1] * 4
    assert not cupy.cuda.Stream.null.done
    cupy.cuda.Stream.null.synchronize()


def test_a_fault_is_a_device_error():
    """In a process of its own, since the context does not survive."""
    script = f"from tests.support.launching import launch; launch('cuda', {INCREMENT!r}, 1, 0)"
    root = Path(__file__).parents[4]
    run = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert "DeviceError: &run faulted with CUDA_ERROR_ILLEGAL" in run.stderr.splitlines()[-1]
