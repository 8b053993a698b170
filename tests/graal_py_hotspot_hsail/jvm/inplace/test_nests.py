"""The fast copies of loops leave the JVM's results and exceptions, whatever the rows are like."""

from tests.support.offloading import SMALL_JVM, offload, report

KERNELS = "stencil", "backwards", "running", "product", "window", "borders", "ring", "filter"


def test_rows_may_be_shared_ragged_or_null(classes, request):
    trials = 10_000 if request.config.getoption("sweep") else 400
    flags, jvm = (
        "--device cpu --require-offload --report",
        (*SMALL_JVM, "-XX:-OmitStackTraceInFastThrow"),
    )
    done, _ = offload(flags, "-cp", classes, "Nests", trials, *KERNELS, jvm=jvm)
    assert [row[:2] for row in report(done.stderr).values()] == [(trials, "cpu")] * len(KERNELS)
    assert "null" in done.stdout and "out of bounds" in done.stdout
