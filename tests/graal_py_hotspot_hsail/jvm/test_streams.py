"""Each kind of operation launches, and gives what the JDK gives. See also tests/pipelines."""

import pytest

from tests.support.java import JDKS
from tests.support.offloading import offload, report


@pytest.mark.parametrize("where", ["sim", "cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def test_every_site_launches(classes, where):
    flags = f"--device {where} --require-offload --report"
    jdk = JDKS[-1 if where == "cpu" else 0]  # They differ in the classes of their streams.
    done, _ = offload(flags, "-cp", classes, "Several", "Operations", "EarlyStops", jdk=jdk)
    assert done.returncode == 0 and done.stderr.startswith("call site")
    rows = report(done.stderr).values()
    assert len(rows) == 20 and {row[1] for row in rows} == {where}


def test_a_required_offload_warns_if_nothing_was_launched(classes):
    done, _ = offload("--require-offload", "-cp", classes, "Launching", "exit")
    assert done.stderr == "graal-py: warning: offloading is required, but nothing was launched\n"


def test_a_kernel_draws_a_large_source_in_pieces(classes):
    flags = "--device cpu --require-offload"
    assert offload(flags, "-Xmx48m", "-cp", classes, "LargeSources")[0].returncode == 0
