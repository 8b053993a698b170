"""Random loops that carry values, which a mirror gives to warps or whose reads it overlaps."""

import random

from graal_py.classfile.jdk import find_jdk
from tests.support.java import JDKS
from tests.support.mirroring import compare, stand_in
from tests.support.offloading import checking, report

BATCH = 4
TYPES = "int", "long", "float", "double"
# Item i has a row of each type to read and write, and all the items read one table of each.
PROGRAM = """
import java.util.*;
import java.util.stream.*;

public class Main {
    static final int N = 6, LENGTH = 140;

    static double next(Random r) {
        return r.nextGaussian(0, 1e4);
    }

    public static void main(String[] args) {
        Random r = new Random(1);
        int[] ends = {3, 36, 68, 69, 100, 132};
        %s
        %s
    }
}
"""
DATA = """
        {t}[][] {t}Rows = new {t}[N + 1][LENGTH];
        for ({t}[] row : {t}Rows) for (int j = 0; j < LENGTH; j++) row[j] = ({t}) next(r);
        {t}[] {t}Table = {t}Rows[N], {t}Out = new {t}[N];
"""
KERNEL = """
        IntStream.range(0, N).parallel().forEach(i -> {{
            {rows}
            int end = ends[i], k = 2;
            {a} a = i;
            {b} b = 1;
            for (int j = {start}; j {test} end; j++, k += 3) {{
                {body}
            }}
            {after}
        }});
        System.out.println(Arrays.deepHashCode(new Object[] {{{arrays}}}));
"""


def operand(rng):
    type = rng.choice(TYPES)
    reads = f"{type}Row[j]", f"{type}Table[j + 1]", f"{type}Table[intRow[j] & 127]"
    others = "j", "k", f"(j % 3 == 1 ? {type}Table[j - 1] : 2)", f"{type}Row[j] * intTable[j]"
    return rng.choice(2 * reads + others)


def statement(rng, types):
    (name, type), other, value = rng.choice(list(types.items())), rng.choice("ab"), operand(rng)
    target = rng.choice(TYPES)
    return rng.choice(
        [
            f"{name} += {value};",
            f"{name} = ({type}) ({other} * 0.5f + {value});",
            f"{name} = ({type}) Math.max({name}, {value});",
            f"{name} = {value} > {other} ? j : {name};",
            f"{name} = ({type}) {other};",
            f"if ({value} > 0) {name} -= 3;",
            f"{name} += intTable[(int) {other} & 127];",
            f"{target}Row[j] = ({target}) ({name} += {value});",
            f"{target}Row[j{rng.choice(['', '', ' + 1'])}] += {other};",
        ]
    )


def kernel(seed):
    rng = random.Random(seed)
    types = {name: rng.choice(TYPES) for name in "ab"}
    results = [f"{type}Out[i] += {name} + k;" for name, type in types.items()]
    results += [f"{types['a']}Row[4] = a;"] * (rng.random() < 0.2)
    return KERNEL.format(
        **types,
        rows=" ".join(f"{type}[] {type}Row = {type}Rows[i];" for type in TYPES),
        start=rng.choice([4, "i + 1"]),
        test=rng.choice(["<", "<="]),
        body=" ".join(statement(rng, types) for _ in range(rng.randint(1, 3))),
        after=" ".join(results),
        arrays=", ".join(f"{type}Rows, {type}Out" for type in TYPES),
    )


def pytest_generate_tests(metafunc):
    batches = 50 if metafunc.config.getoption("sweep") else 1
    metafunc.parametrize("first", range(0, batches * BATCH, BATCH))


def test_random_recurrences_match_the_jvm(first, library, tmp_path, tmp_path_factory):
    data = "".join(DATA.format(t=type) for type in TYPES)
    source, jdk = tmp_path / "Main.java", JDKS[first // BATCH % len(JDKS)]
    source.write_text(PROGRAM % (data, "".join(map(kernel, range(first, first + BATCH)))))
    find_jdk(jdk).javac([source], tmp_path)
    modules = tmp_path_factory.mktemp("hsail")
    stderr = compare(checking(modules) | stand_in(library), "-cp", tmp_path, "Main", jdk=jdk)
    assert [row[:2] for row in report(stderr).values()] == [(1, "cuda")] * BATCH, stderr
    assert first or any("may have warps" in file.read_text() for file in modules.iterdir())
