"""With no flags, a job runs where it is faster, and a later run remembers what this one learnt."""

from pathlib import Path

import pytest

from graal_py.classfile.jdk import find_jdk
from graal_py_hotspot_hsail.jvm.libraries import bridge_classes
from tests.support.command_line import COMMAND
from tests.support.java import java_classes
from tests.support.offloading import SMALL_JVM, offload, report, run

ONLY_COPIES = "-XX:+UseZGC", "-Xmx256m"

# It plays pieces with made-up times, in which one piece in ten meets a pause.
PLAY = """package graal_py.streams;
public class Play { public static void main(String[] kernelRates) {
    Contest contest = new Contest();
    for (String rate : kernelRates) {
        double spent = 0, best = 0, kernelRate = Double.parseDouble(rate);
        for (int piece = 0; piece < 20_000; piece++) {
            boolean isTrial = contest.claimTrial(), onKernel = contest.kernelLeads() != isTrial;
            int items = contest.pieceSize(onKernel, isTrial);
            long nanos = (long) (items * (onKernel ? kernelRate : 100));
            contest.record(onKernel, isTrial, items, piece % 10 == 3 ? 5 * nanos : nanos, 0);
            spent += nanos;
            best += items * Math.min(kernelRate, 100);
        }
        System.out.println(contest.kernelLeads() + " " + spent / best);
    }
} }"""

SORT = """package graal_py.bridge;
public class Sort { public static void main(String[] files) {
    var hex = java.util.HexFormat.of();
    for (String file : files) {
        System.out.println(hex.formatHex(MethodOrder.sorted(hex.parseHex(file))));
    }
} }"""


def until_told(classes, kind, jvm=SMALL_JVM):
    """Returns whether a compiler was started, and the site's row."""
    done = run(*COMMAND, "java", "--report", *jvm, "-cp", classes, "UntilTold", kind)
    agrees, compilers = done.stdout.split()
    assert agrees == "true"
    (row,) = report(done.stderr).values()
    return compilers != "0", row


def test_the_faster_side_leads_at_little_cost_and_the_lead_follows_the_facts():
    bridge = bridge_classes(find_jdk())
    path = f"{bridge}:{java_classes(PLAY, None, '-cp', str(bridge))}"
    done = run(find_jdk().tool("java"), "-cp", path, "graal_py.streams.Play", 20, 500, 50, 99)
    leads, costs = zip(*map(str.split, done.stdout.splitlines()), strict=True)
    assert leads == ("true", "false", "true", "false")
    assert max(map(float, costs)) < 1.08


def test_a_class_is_the_same_to_the_cache_in_whichever_order_the_jvm_gives_its_methods():
    source = "interface Pair extends Runnable { long N = 5; void a(); void b(); }"
    file = (java_classes(source, None, "-g:none") / "Pair.class").read_bytes()
    swapped = file[:-18] + file[-10:-2] + file[-18:-10] + file[-2:]  # A method has eight bytes.
    bridge = bridge_classes(find_jdk())
    path = f"{bridge}:{java_classes(SORT, None, '-cp', str(bridge))}"
    sort = find_jdk().tool("java"), "-cp", path, "graal_py.bridge.Sort"
    assert swapped != file
    assert run(*sort, file.hex(), swapped.hex()).stdout.split() == [file.hex()] * 2


def test_small_jobs_stay_on_the_jvm_in_silence(classes):
    done, _ = offload("--report", "-cp", classes, "RangeEdges")
    assert done.stderr.startswith("call site")
    assert {row[:2] for row in report(done.stderr).values()} == {(0, "JVM")}
    assert "too little work" in done.stderr and " ms" not in done.stderr


def test_a_hot_site_is_noticed_among_tiny_jobs(classes):
    done = run(*COMMAND, "java", "--report", *SMALL_JVM, "-cp", classes, "AmongTinyJobs")
    assert done.stdout == "true\n"
    assert report(done.stderr)["AmongTinyJobs.java:10"][1] == "cpu"


def test_no_source_is_drained_into_memory(classes):
    assert offload("", "-Xmx48m", "-cp", classes, "LargeSources")[0].returncode == 0


def test_a_hot_site_gets_a_kernel_which_the_next_run_loads_without_a_compiler(classes):
    for compiles in (True, False):
        has_compiler, (launches, device, _) = until_told(classes, "sine")
        assert (
            has_compiler == compiles or Path("/dev/nvidiactl").exists()
        )  # It is asked about that.
        assert launches and device == "cpu"


def test_a_hot_site_is_launched_on_a_copy_where_the_heap_cannot_be_used(classes):
    has_compiler, (launches, device, _) = until_told(classes, "plain", ONLY_COPIES)
    assert has_compiler and launches and device in ("cpu", "cuda")


def test_a_copy_is_not_chosen_if_math_would_give_other_bits(classes):
    _, (launches, _, rest) = until_told(classes, "sine", ONLY_COPIES)
    assert launches == 0 and "Math.sin would not give the same last bits" in rest


def test_a_program_that_is_too_brief_for_the_compiler_starts_it_only_in_a_longer_run(classes):
    has_compiler = (until_told(classes, "brief")[0] for _ in range(5))
    assert next(has_compiler) and not all(has_compiler)
    has_compiler, (launches, _, _) = until_told(classes, "plain")  # This one lasts longer.
    assert has_compiler and launches


def test_a_refusal_is_remembered_until_the_classes_change(classes, tmp_path):
    file = (classes / "UntilTold.class").read_bytes()
    for code, compiles in ((file, True), (file, False), (file.replace(b"sine", b"SINE"), True)):
        (tmp_path / "UntilTold.class").write_bytes(code)
        has_compiler, (launches, _, rest) = until_told(tmp_path, "clock")
        assert (has_compiler, launches) == (compiles, 0) and "nanoTime" in rest
        assert "ms" in rest.split() or not compiles  # A compilation that fails is reported too.


@pytest.mark.sweep
def test_every_kind_of_kernel_can_take_turns_with_the_jvm(classes):
    done = run(*COMMAND, "java", *SMALL_JVM, "-cp", classes, "ChangingOver")
    assert done.stdout.split() == ["true"] * 8
    assert done.stderr.count("graal-py:") == 1
    assert "runs some of its stages on the JVM" in done.stderr


def test_a_kernel_that_was_compiled_again_needs_no_compiler_in_the_next_run():
    source = """
    class Later {
        static class Table { static final int[] VALUES = {3, 5}; }
        public static void main(String[] args) {
            int[] out = new int[100];
            for (int round = 0; round < 3; round++) {
                java.util.Arrays.parallelSetAll(out, i -> out[i] + Table.VALUES[i % 2]);
            }
            System.out.println(out[1] + " " + ProcessHandle.current().children().count());
        }
    }
    """
    command = *COMMAND, "java", "--device", "cpu", "-cp", java_classes(source), "Later"
    assert [run(*command).stdout for _ in range(2)] == ["15 1\n", "15 0\n"]
