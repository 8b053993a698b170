"""The fuzzer's kernels, as parallel streams that run on a mirror."""

from tests.fuzzer.streams import build_program
from tests.support.java import JDKS
from tests.support.mirroring import compare, stand_in
from tests.support.offloading import checking, report

BATCH = 2


def pytest_generate_tests(metafunc):
    batches = 150 if metafunc.config.getoption("sweep") else 1
    metafunc.parametrize("first", range(0, batches * BATCH, BATCH))


def test_random_kernels_match_the_jvm_on_a_mirror(first, library, tmp_path, tmp_path_factory):
    jdk = JDKS[first // BATCH % len(JDKS)]
    build_program(range(first, first + BATCH), tmp_path, jdk)
    env = checking(tmp_path_factory.mktemp("hsail")) | stand_in(library)
    stderr = compare(env, "-cp", tmp_path, "Main", jdk=jdk)
    failures = [each for each in stderr.split("Traceback") if "mirror/requests.py" in each]
    assert all("CompileError" in each for each in failures), stderr
    assert "stand-in card" not in stderr  # It says so if it cannot run some PTX.
    assert first or any(device == "cuda" for _, device, _ in report(stderr).values())
