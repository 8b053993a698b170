"""A large sum of doubles is rounded only once, wherever it runs. Big integers are the judge."""

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support.command_line import COMMAND
from tests.support.java import JDKS
from tests.support.mirroring import on_card, stand_in
from tests.support.offloading import offload, report, run

CASES = 17
POOL = "-Djava.util.concurrent.ForkJoinPool.common.parallelism="


@pytest.fixture(scope="module")
def exact(classes):
    done = run(find_jdk().tool("java"), "-cp", classes, "LargeSums", "oracle")
    assert done.stdout.count("\n") > CASES, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("jdk", "flag", "threads"),
    [
        (JDKS[-1], "--report", 1),
        (JDKS[0], "--device=cpu", 7),
        pytest.param(JDKS[0], "--device=sim", 2, marks=pytest.mark.sweep),
    ],
    ids=["JVM", "cpu", "sim"],
)
def test_a_large_sum_is_exact_on_the_host(classes, exact, jdk, flag, threads):
    words = flag, f"{POOL}{threads}", "-cp", classes, "LargeSums"
    done = run(*COMMAND, "java", "--jdk", find_jdk(jdk).home, *words)
    assert done.stdout == exact, done.stderr


def test_a_gpu_adds_a_large_sum_up_itself(classes, exact, card):
    done = on_card(card, "-cp", classes, "LargeSums", jdk=JDKS[-1])
    assert done.stdout == exact, done.stderr
    rows = [row[:2] for row in report(done.stderr).values()]
    assert rows[:3] == [(CASES, "cuda"), (1, "cuda"), (2, "cuda")]
    # The values of a single sum would be 2 MB, and the collector takes some chunks back.
    assert float(done.stderr.rpartition(", and ")[2].split()[0]) < CASES


def test_a_sum_that_no_mirror_can_take_is_exact_all_the_same(classes, exact, library):
    done = on_card(stand_in(library), "-cp", classes, "LargeSums", jvm=["-XX:+UseZGC", "-Xmx1g"])
    assert done.stdout == exact, done.stderr
    assert {row[:2] for row in report(done.stderr).values()} == {(0, "JVM")}


def test_the_jdks_own_bits_can_be_asked_for(classes, exact):
    done, _ = offload("--jdk-sums", "-cp", classes, "LargeSums")
    assert done.stdout != exact
