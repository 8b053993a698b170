"""The fast copies of loops leave the JVM's results and exceptions, whatever the rows are like."""

from tests.support.offloading import SMALL_JVM, checking, offload, report

KERNELS = (
    "stencil",
    "borders",
    "product",
    "filter",
    "paths",
    "neighbours",
    "offsets",
    "modular",
    "backwards",
    "running",
    "ring",
    "window",
    "residuals",
)


def test_rows_may_be_shared_ragged_or_null(classes, request):
    trials, kernels = (10_000, KERNELS) if request.config.getoption("sweep") else (400, KERNELS[:7])
    flags, jvm = (
        "--device cpu --require-offload --report",
        (*SMALL_JVM, "-XX:-OmitStackTraceInFastThrow"),
    )
    done, _ = offload(flags, "-cp", classes, "Nests", trials, *kernels, jvm=jvm)
    assert [row[:2] for row in report(done.stderr).values()] == [(trials, "cpu")] * len(kernels)
    assert "null" in done.stdout and "out of bounds" in done.stdout


def test_a_receiver_may_change_or_be_null_or_of_a_new_class(classes, tmp_path):
    flags = "--device cpu --require-offload"
    done, _ = offload(flags, "-cp", classes, "Getters", env=checking(tmp_path))
    assert "null" in done.stdout and not done.stderr
