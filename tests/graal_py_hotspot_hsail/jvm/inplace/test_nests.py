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
    "clipped",
    "radius",
    "modular",
    "backwards",
    "running",
    "ring",
    "window",
    "residuals",
)


def test_rows_may_be_shared_ragged_or_null(classes, request, tmp_path):
    trials, kernels = (10_000, KERNELS) if request.config.getoption("sweep") else (400, KERNELS[:8])
    flags, jvm = (
        "--device cpu --require-offload --report",
        (*SMALL_JVM, "-XX:-OmitStackTraceInFastThrow"),
    )
    done, _ = offload(
        flags, "-cp", classes, "Nests", trials, *kernels, jvm=jvm, env=checking(tmp_path)
    )
    rows = dict(zip(kernels, report(done.stderr).values(), strict=True))
    if radius := rows.pop("radius", None):  # Only it hands items back, when its radius is huge.
        launches, device, rest = radius
        assert device == "cpu" and launches > trials / 2
        assert f"left {trials - launches} of {trials} items" in rest
    assert [row[:2] for row in rows.values()] == [(trials, "cpu")] * len(rows)
    assert sum("inner-vectors" in file.read_text() for file in tmp_path.iterdir()) == len(kernels)
    assert "on a copy" not in done.stderr
    assert "null" in done.stdout and "out of bounds" in done.stdout


def test_a_receiver_may_change_or_be_null_or_of_a_new_class(classes, tmp_path):
    flags = "--device cpu --require-offload --report"
    done, _ = offload(flags, "-cp", classes, "Getters", env=checking(tmp_path))
    assert "null" in done.stdout and "on a copy" not in done.stderr
    assert any("inner-vectors" in file.read_text() for file in tmp_path.iterdir())
