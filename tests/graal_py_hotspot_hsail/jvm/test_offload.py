"""`graal-py java` against `java`, on the programs in `programs` and `scenarios`."""

import re
import subprocess
import zipfile
from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.command_line import Mode, parse_command
from tests.support.command_line import COMMAND, environment, graal_py
from tests.support.java import JDKS, java_classes

HERE = Path(__file__).parent
PROGRAMS = sorted(source.stem for source in HERE.glob("programs/*.java"))
SMALL_JVM = "-Xmx256m", "-XX:+UseSerialGC"


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    find_jdk().javac(sorted(HERE.glob("*/*.java")), folder, "--release", "17")
    return folder


def run(*command, **keywords):
    words = list(map(str, command))
    return subprocess.run(
        words,
        input="typed",
        capture_output=True,
        text=True,
        timeout=900,
        env=environment(),
        **keywords,
    )


def offload(flags, *words, jdk=None, **keywords):
    """Asserts that the output and the status are those of `java`. Returns both results."""
    expected = run(find_jdk(jdk).tool("java"), *SMALL_JVM, *words, **keywords)
    ours = *COMMAND, "java", "--jdk", find_jdk(jdk).home, *flags.split()
    done = run(*ours, *SMALL_JVM, *words, **keywords)
    assert (done.returncode, done.stdout) == (expected.returncode, expected.stdout), done.stderr
    return done, expected


def report(stderr):
    """The launches, the device and the rest of each row, by call site."""
    rows = stderr[stderr.index("call site") :].splitlines()[1:]
    return {
        site: (int(n), device, rest) for site, n, device, rest in (r.split(None, 3) for r in rows)
    }


def pytest_generate_tests(metafunc):
    if "jdk" in metafunc.fixturenames:
        pairs = [("sim", JDKS[0]), ("cpu", JDKS[-1]), ("cuda", JDKS[0])]
        if metafunc.config.getoption("sweep"):
            pairs = [(device, jdk) for device, _ in pairs for jdk in JDKS]
        marks = {"cuda": [pytest.mark.gpu]}
        runs = [
            pytest.param(d, jdk, id=f"{d}-{find_jdk(jdk).version}", marks=marks.get(d, []))
            for d, jdk in pairs
        ]
        metafunc.parametrize(("device", "jdk"), runs)


def test_programs_print_the_same_and_their_work_leaves_the_jvm(classes, device, jdk, request):
    names = [*PROGRAMS, "LazyClasses", "Sources", "Threads"]
    if device != "cuda" and not request.config.getoption("sweep"):  # The two share them out.
        names = [
            "HeatSteps",
            *(name for name in names[device == "cpu" :: 2] if name != "HeatSteps"),
        ]
    flags = f"--device {device} --require-offload --report"
    done, _ = offload(flags, "-cp", classes, "Several", *names, jdk=jdk)
    assert done.returncode == 0
    rows = report(done.stderr)
    launched = {site.partition(".")[0] for site, row in rows.items() if row[0] and row[1] == device}
    assert launched == set(names)
    assert rows["HeatSteps.java:18"][0] == 60
    assert re.fullmatch(r"([\d.]+ ms *){3}", rows["HeatSteps.java:18"][2])


def test_each_site_that_falls_back_says_why_once(classes):
    done, _ = offload("--device sim --report", "-cp", classes, "Several", "Fallbacks", "Contention")
    assert done.stdout.endswith("true\n")
    said = re.findall(r"graal-py: Fallbacks.java:(\d+) stays on the JVM: (.*)", done.stderr)
    reasons = {
        "11": "no input or output",
        "18": "work-item 5 reached code that a device cannot run",
        "20": "a lambda that was made on the device",
        "21": "a sorted stage",
        "23": "this reduce is not",
        "24": "this toList is not",
    }
    assert [line for line, _ in said] == list(reasons)
    for line, text in said:
        assert reasons[line] in text
        launches, device, rest = report(done.stderr)[f"Fallbacks.java:{line}"]
        assert (launches, device) == (0, "JVM") and reasons[line] in rest


def test_work_that_needs_other_defaults_than_a_device_s_stays(classes):
    defaults = "-Dfile.encoding=ISO-8859-1", "-Dline.separator=\r\n"
    done, _ = offload("--device sim --report", *defaults, "-cp", classes, "Abroad")
    assert [row[0] for row in report(done.stderr).values()] == [1, 1, 0, 0]
    for reason in ("English locales", "default locale", "default charset", "line separator"):
        assert reason in done.stderr


def test_what_cannot_travel_stays(classes):
    plugin = """public class Plugin{0} implements java.util.function.IntUnaryOperator {{
        public int applyAsInt(int x) {{ return Helper.value(); }} }}
        class Helper {{ static int value() {{ return {0}; }} }}"""
    plugins = [java_classes(plugin.format(number)) for number in range(2)]
    wide_headers = "-XX:-UseCompressedClassPointers", "-Xshare:off"
    done, _ = offload("--device sim", *wide_headers, "-cp", classes, "Untravelled", *plugins)
    reasons = (
        "use Untravelled.scale",
        "still being initialised",
        "DirectByteBuffer",
        "HeapByteBuffer",
        "String.intern",
        "each have a class Helper",
    )
    assert [reason for reason in reasons if reason not in done.stderr] == []


@pytest.mark.parametrize(
    "flags", ["", "--device cpu --require-offload"], ids=["small", "offloaded"]
)
@pytest.mark.parametrize("home", JDKS, ids=lambda home: str(find_jdk(home).version))
def test_a_collection_objects_to_being_modified_by_its_stream(classes, flags, home):
    done, _ = offload(flags, "-cp", classes, "Interference", jdk=home)
    assert done.stdout.count("objects") == 6


def test_a_required_offload_fails_in_a_way_that_cannot_be_caught(classes):
    done = run(*COMMAND, "java", "--require-offload", "--device=sim", "-cp", classes, "Fallbacks")
    assert (done.returncode, done.stdout) == (1, "")
    assert "error: cannot offload Fallbacks.java:11" in done.stderr


def test_by_default_only_work_that_repays_it_is_offloaded(classes):
    done, _ = offload("--report", "-cp", classes, "Sizes")
    small, large = report(done.stderr).values()
    assert small[:2] == (0, "JVM") and "too little work" in small[2]
    assert large[0] == 1 and large[1] in ("cpu", "cuda")


def test_races_are_reported(classes):
    done = run(*COMMAND, "java", "--check-races", "-cp", classes, "Racing")
    assert done.returncode == 1
    assert "Racing.java:7" in done.stderr and "race" in done.stderr


@pytest.mark.parametrize("ending", ["exit", "throw", "return"])
def test_a_program_starts_and_ends_as_under_java(classes, tmp_path, ending):
    with zipfile.ZipFile(tmp_path / "app.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Launching\n")
        jar.write(classes / "Launching.class", "Launching.class")
    program = ["-jar", "app.jar"] if ending == "exit" else ["--class-path", classes, "Launching"]
    words = "-ea", "-showversion", "-Dcolour=red", *program, ending, "--device", "--help", ""
    done, expected = offload("", *words, cwd=tmp_path)
    assert done.stderr == expected.stderr


def test_a_work_item_s_exception_has_the_device_s_frames_and_then_the_caller_s(classes):
    done, _ = offload("--device sim", "-cp", classes, "Launching", "divide")
    assert re.fullmatch(
        r'Exception in thread "main" java.lang.ArithmeticException: / by zero\n'
        r"\tat Launching.lambda\$main\$\d\(Launching.java:15\)\n"
        r"\tat Launching.main\(Launching.java:15\)\n",
        done.stderr,
    )


def test_a_missing_main_class_is_reported_as_by_java(classes):
    done, expected = offload("", "-cp", classes, "Absent")
    assert done.stderr == expected.stderr


@pytest.mark.parametrize(
    "words",
    [
        [],
        ["-cp"],
        ["-Djava.security.manager", "Main"],
        ["--check-races", "--device", "cpu", "Main"],
    ],
)
def test_a_wrong_command_line(words):
    assert "Usage" in graal_py("java", *words, status=2).stderr


def test_the_launcher_s_own_options_are_translated(tmp_path):
    (file := tmp_path / "options").write_text('-p mods  # A comment.\n"-Dname=two words"')
    command = parse_command(
        [f"@{file}", "--add-opens", "a/b=c", "-server", "-m", "app/Main", "-cp"]
    )
    assert (command.mode, command.main, command.arguments) == (Mode.MODULE, "app/Main", ["-cp"])
    assert command.options == [
        "--module-path=mods",
        "-Dname=two words",
        "--add-opens=a/b=c",
        "-Djdk.module.main=app",
    ]
