"""Makes a program that runs the fuzzer's kernels as parallel streams, and prints their data."""

import re

from graal_py.classfile.jdk import find_jdk
from tests.fuzzer.generator import generate
from tests.fuzzer.scope import NAME
from tests.fuzzer.tree import render


def _stream_of(name, source, has_effect):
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


def build_program(seeds, folder, jdk):
    """Compile the class `Main` into a folder, with a stream for each seed."""
    sources = {f"Trial{n}": render(generate(n).tree)[0].replace(NAME, f"Trial{n}") for n in seeds}
    streams = [_stream_of(f"Trial{n}", sources[f"Trial{n}"], n % 3 > 0) for n in seeds]
    main = f"class Main {{ public static void main(String[] x) {{ {' '.join(streams)} }} }}"
    for name, text in (sources | {"Main": main}).items():
        (folder / f"{name}.java").write_text(text)
    find_jdk(jdk).javac(list(folder.glob("*.java")), folder, "-nowarn")
