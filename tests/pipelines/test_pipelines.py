"""A few random pipelines agree with the JDK. `python -m tests.pipelines` runs many."""

import pytest

from tests.pipelines.generator import generate
from tests.pipelines.judge import judge
from tests.support.java import JDKS


@pytest.mark.parametrize(
    ("where", "first", "jdk"),
    [
        ("sim", 0, JDKS[-1]),
        ("cpu", 100, JDKS[0]),
        pytest.param("cuda", 200, JDKS[0], marks=pytest.mark.gpu),
    ],
    ids=["sim", "cpu", "cuda"],
)
def test_pipelines_agree_with_the_jdk(where, first, jdk, request):
    seeds = range(first, first + (100 if request.config.getoption("sweep") else 8))
    result = judge(seeds, where, jdk)
    assert result.disagreements == []
    assert len(result.launched) >= 0.7 * len(seeds), result.stayed


def test_a_seed_always_gives_the_same_pipeline():
    assert generate(5) == generate(5) != generate(6)
