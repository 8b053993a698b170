"""Random filters over grids give the JVM's results and exceptions in place."""

import pytest

from tests.fuzzer.stencils import source_of
from tests.support.java import JDKS, java_classes
from tests.support.offloading import SMALL_JVM, checking, offload


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(30))
def test_random_stencils_match_the_jvm(seed, tmp_path):
    classes, jvm = java_classes(source_of(seed, 4)), (*SMALL_JVM, "-XX:-OmitStackTraceInFastThrow")
    words, jdk = ("--device cpu --report", "-cp", classes, "Main"), JDKS[seed % len(JDKS)]
    done, _ = offload(*words, jdk=jdk, jvm=jvm, env=checking(tmp_path))
    assert done.returncode == 0 and "on a copy" not in done.stderr
    assert len(list(tmp_path.iterdir())) >= 4
