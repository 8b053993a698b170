"""The fuzzer's kernels, as parallel streams that run in place."""

import re

from graal_py.classfile.jdk import find_jdk
from tests.fuzzer.generator import generate
from tests.fuzzer.scope import NAME
from tests.fuzzer.tree import render
from tests.support.java import JDKS
from tests.support.offloading import offload, report

BATCH = 5


def pytest_generate_tests(metafunc):
    batches = 60 if metafunc.config.getoption("sweep") else 1
    metafunc.parametrize("first", range(0, batches * BATCH, BATCH))


def stream_of(name, source, has_effect):
    """After an effect, a work-item cannot be handed back, so each of its failures is a stop."""
    parameters = re.search(r"static void run\((.*?)\)", source, re.DOTALL)[1].split(",")[:-1]
    types = [parameter.split()[-2] for parameter in parameters]
    return f"""{{
        Object[] all = {name}.args();
        {" ".join(f"{type} a{i} = ({type}) all[{i}];" for i, type in enumerate(types))}
        int[] marks = new int[{name}.RANGE];
        java.util.stream.IntStream.range(0, marks.length).parallel().forEach(gid -> {{
            {"marks[gid]++;" * has_effect}
            try {{
                {name}.run({"".join(f"a{i}, " for i in range(len(types)))}gid);
            }} catch (Exception | StackOverflowError e) {{
                marks[gid] += e.getClass().getName().length() << 8;
            }}
        }});
        System.out.println(java.util.Arrays.deepToString(new Object[] {{all, marks}}));
    }}"""


def compare(sources, folder, jdk, has_effect):
    """Asserts that the kernels give what `java` gives. Returns the rest of each reported row."""
    streams = [stream_of(name, text, has_effect(name)) for name, text in sources.items()]
    main = f"class Main {{ public static void main(String[] x) {{ {' '.join(streams)} }} }}"
    for name, text in (sources | {"Main": main}).items():
        (folder / f"{name}.java").write_text(text)
    find_jdk(jdk).javac(list(folder.glob("*.java")), folder, "-nowarn")
    done, _ = offload("--device cpu --report", "-cp", folder, "Main", jdk=jdk, jvm=["-Xmx256m"])
    assert done.returncode == 0
    assert "internal error" not in done.stderr
    return [rest for _, _, rest in report(done.stderr).values()]


def test_random_kernels_match_the_jvm_in_place(first, tmp_path):
    names = {f"Trial{seed}": seed for seed in range(first, first + BATCH)}
    sources = {n: render(generate(seed).tree)[0].replace(NAME, n) for n, seed in names.items()}
    jdk = JDKS[first // BATCH % len(JDKS)]
    rows = compare(sources, tmp_path, jdk, lambda name: names[name] % 3 > 0)
    assert len(rows) == BATCH
    assert all(re.match(r"[\d.]+ ms +(0\.0 ms|- +[\d.]+ ms)", row) for row in rows), rows
