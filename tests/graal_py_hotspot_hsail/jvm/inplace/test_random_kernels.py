"""The fuzzer's kernels, as parallel streams that run in place."""

import re

from tests.fuzzer.streams import build_program
from tests.support.java import JDKS
from tests.support.offloading import offload, report

BATCH = 2


def pytest_generate_tests(metafunc):
    batches = 150 if metafunc.config.getoption("sweep") else 1
    metafunc.parametrize("first", range(0, batches * BATCH, BATCH))


def test_random_kernels_match_the_jvm_in_place(first, tmp_path):
    jdk = JDKS[first // BATCH % len(JDKS)]
    build_program(range(first, first + BATCH), tmp_path, jdk)
    done, _ = offload("--device cpu --report", "-cp", tmp_path, "Main", jdk=jdk, jvm=["-Xmx256m"])
    assert done.returncode == 0
    assert "internal error" not in done.stderr
    rows = [rest for _, _, rest in report(done.stderr).values()]
    assert len(rows) == BATCH
    assert all(re.match(r"[\d.]+ ms +(0\.0 ms|- +[\d.]+ ms)", row) for row in rows), rows
