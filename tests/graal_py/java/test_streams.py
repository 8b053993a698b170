"""A stream inside a kernel is a plain loop. tests/pipelines and jtests check its results."""

import re

import pytest

from tests.support.java import compile_java

STREAMS = {
    "range": "IntStream.range(0, v.length).mapToDouble(j -> Math.abs(v[j] - i)).max().orElse(0)",
    "match": "IntStream.rangeClosed(2, i).noneMatch(d -> i % d == 0) ? 1 : 0",
    "array": "Arrays.stream(v).filter(x -> x > i).map(x -> x * x).map(x -> -x).limit(5).sum()",
    "list": "POINTS.stream().mapToDouble(Point::x).average().orElse(i)",
    "objects": "LongStream.range(0, i).mapToObj(Point::new).filter(p -> p.x > 2).count()",
    "flat": "IntStream.range(0, i).flatMap(r -> IntStream.range(0, r).map(c -> r * c)).sum()",
    "boxed": "IntStream.range(0, i).boxed().mapToLong(x -> x).sum()",
}
METHODS = "".join(
    f"static void {name}(double[] out, double[] v, int i) {{ out[i] = {code}; }}"
    for name, code in STREAMS.items()
)
SOURCE = f"""import java.util.*; import java.util.stream.*;
public class Loops {{
    record Point(double x) {{}}
    static final List<Point> POINTS = new ArrayList<>(List.of(new Point(1)));
    {METHODS}
}}"""


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_allocates_nothing_but_to_throw(name):
    kernel = compile_java(SOURCE, name)
    (signature,) = kernel._code.kernels.values()
    assert not signature.allocates or signature.allocates_only_to_throw
    assert not re.search(r"function &\S*(Flow|Sink|Step|Value|Pipeline)", kernel.hsail)
