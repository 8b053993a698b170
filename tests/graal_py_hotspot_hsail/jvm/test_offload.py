"""`graal-py java` against `java`, on the programs in `programs` and `scenarios`."""

import re
from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from tests.support.command_line import COMMAND
from tests.support.java import JDKS, java_classes
from tests.support.offloading import offload, report, run

HERE = Path(__file__).parent
PROGRAMS = sorted(source.stem for source in HERE.glob("programs/*.java"))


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
    names = [*PROGRAMS, "LazyClasses", "MethodReferences", "Sources", "Threads"]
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
    done, _ = offload("--device sim --report", "-cp", classes, "Fallbacks")
    said = re.findall(r"graal-py: Fallbacks.java:(\d+) stays on the JVM: (.*)", done.stderr)
    reasons = {
        "11": "no input or output",
        "18": "work-item 5 reached code that a device cannot run",
        "20": "a lambda that was made on the device",
        "23": "no function for a kernel to run",
    }
    assert [line for line, _ in said] == list(reasons)
    for line, text in said:
        assert reasons[line] in text
        launches, device, rest = report(done.stderr)[f"Fallbacks.java:{line}"]
        assert (launches, device) == (0, "JVM") and reasons[line] in rest
    assert "Fallbacks.java:21 runs some of its stages on the JVM: " in done.stderr
    assert report(done.stderr)["Fallbacks.java:21"][:2] == (1, "sim")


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
        "HeapByteBuffer",
        "String.intern",
        "each have a class Helper",
    )
    assert [reason for reason in reasons if reason not in done.stderr] == []


@pytest.mark.parametrize(
    "flags", ["", "--device cpu --require-offload"], ids=["small", "offloaded"]
)
def test_a_collection_objects_to_being_modified_by_its_stream(classes, flags, home):
    done, _ = offload(flags, "-cp", classes, "Interference", jdk=home)
    assert done.stdout.count("objects") == 6


def test_a_required_offload_fails_in_a_way_that_cannot_be_caught(classes):
    done = run(*COMMAND, "java", "--require-offload", "--device=sim", "-cp", classes, "Fallbacks")
    assert (done.returncode, done.stdout) == (1, "")
    assert "error: cannot offload Fallbacks.java:11" in done.stderr


def test_the_report_says_why_cpu_works_on_a_copy(classes):
    done, _ = offload("--device cpu --report", "-cp", classes, "HeatSteps", jvm=["-XX:+UseZGC"])
    assert all("on a copy: the heap cannot" in row[2] for row in report(done.stderr).values())


def test_no_update_by_another_thread_is_lost(classes):
    done, _ = offload("--device sim --report", "-cp", classes, "Contention")
    assert done.stdout == "1000 500 1000\n"
    _, adds, locks = report(done.stderr).values()
    assert adds[0] == 100 and locks[0] == 0 and "takes a lock" in locks[2]


def test_a_kernel_sees_neither_a_device_s_stack_nor_old_seeds(classes):
    done, _ = offload("--device sim --report", "-cp", classes, "DeviceLimits")
    deep, seeded = report(done.stderr).values()
    assert "more than the device's stack" in deep[2] and seeded[0] == 3


def test_a_running_kernel_does_not_hold_up_a_shutdown_hook(classes):
    done, _ = offload("--device sim --require-offload", "-cp", classes, "EndlessJob")
    assert (done.returncode, done.stdout, done.stderr) == (3, "45\n", "")


def test_races_are_reported(classes):
    done = run(*COMMAND, "java", "--check-races", "-cp", classes, "Racing")
    assert done.returncode == 1
    assert "Racing.java:7" in done.stderr and "race" in done.stderr


def test_a_work_item_s_exception_has_the_device_s_frames_and_then_the_caller_s(classes):
    done, _ = offload("--device sim", "-cp", classes, "Launching", "divide")
    assert re.fullmatch(
        r'Exception in thread "main" java.lang.ArithmeticException: / by zero\n'
        r"\tat Launching.lambda\$main\$\d\(Launching.java:15\)\n"
        r"\tat Launching.main\(Launching.java:15\)\n",
        done.stderr,
    )
