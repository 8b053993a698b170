"""The default run leaves nothing to a machine that has a GPU."""

from pathlib import Path

from jtests.conftest import _sample

CASES = sorted(Path(__file__).parent.glob("*/*Test.java"))


def test_each_variant_on_the_gpu_also_runs_on_the_host():
    on_the_gpu = [devices for path in CASES for _, devices in _sample(path) if "cuda" in devices]
    assert len(on_the_gpu) > len(CASES)
    assert all({"sim", "cpu"} & set(devices) for devices in on_the_gpu)


def test_each_case_runs_on_cpu():
    on_cpu = [path for path in CASES if any("cpu" in devices for _, devices in _sample(path))]
    assert on_cpu == CASES != []
