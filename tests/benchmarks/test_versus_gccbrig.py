"""The script's verdicts, on a kernel too small for its times to mean anything."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "versus_gccbrig.py"
KERNEL = """
public class Fill {
    public static final int CPU_SIZE = 1000;
    public static void run(byte[] out, int gid) { out[gid] = 7; }
    public static int range(int size) { return size; }
    public static Object[] args(int size) { return new Object[] {new byte[size]}; }
    public static void parallel(Object[] a, int n) {
        java.util.Arrays.fill((byte[]) a[0], (byte) EXPECTED);
    }
}"""


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("expected", "geomean", "status", "message"),
    [
        ("7", "0", 0, "geometric mean"),
        ("7", "inf", 1, "geometric mean"),
        ("8", "0", 1, "argument 0 differs"),
    ],
)
def test_exit_status(tmp_path, expected, geomean, status, message):
    (tmp_path / "Fill.java").write_text(KERNEL.replace("EXPECTED", expected))
    command = [sys.executable, SCRIPT, "--kernels", tmp_path, "--geomean", geomean]
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    assert message in run.stdout
    assert run.returncode == status
