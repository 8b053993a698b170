"""Each kind of operation launches, and gives what the JDK gives. See also tests/pipelines."""

import pytest

from tests.support.command_line import COMMAND
from tests.support.java import JDKS
from tests.support.offloading import SMALL_JVM, offload, report, run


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


@pytest.mark.parametrize("where", ["cpu", pytest.param("sim", marks=pytest.mark.sweep)])
def test_a_collector_with_several_functions_gives_what_the_jdk_gives(classes, where):
    done, _ = offload(f"--device {where}", "-cp", classes, "Collecting", jdk=JDKS[-1])
    assert "null key" in done.stdout and not done.stderr


def test_a_kernel_in_place_runs_each_function_of_a_collector_or_else_the_first(classes):
    flags = "--device", "cpu", "--substitute", "Collecting.onJvm=Collecting.inKernel"
    done = run(*COMMAND, "java", *flags, *SMALL_JVM, "-cp", classes, "Collecting", "where")
    assert done.stdout.split() == ["true"] * 3, done.stderr
