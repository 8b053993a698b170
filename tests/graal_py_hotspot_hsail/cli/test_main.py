import os
import pty
import signal
import subprocess
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import graal_py as api
from graal_py_hotspot_hsail.cli import devices
from graal_py_hotspot_hsail.cli.main import COMMANDS, main
from graal_py_hotspot_hsail.cli.output import open_output
from tests.support.command_line import COMMAND, environment, graal_py


def test_help_names_each_command():
    listing = graal_py("--help").stdout
    for name in COMMANDS:
        assert f"  {name} " in listing
    assert "No such command" in graal_py("options", status=2).stderr


def test_the_version_is_the_packages():
    assert graal_py("--version").stdout == f"graal-py {api.__version__}\n"


def test_devices_says_what_a_missing_one_needs():
    sim, cpu, cuda = (line.split(None, 2) for line in graal_py("devices").stdout.splitlines())
    assert [sim[:2], cpu[:2]] == [["sim", "available"], ["cpu", "available"]]
    assert cuda[1] == "available" or "needs" in cuda[2]


def test_a_fault_of_ours_has_a_traceback_only_on_request(monkeypatch):
    monkeypatch.setattr(devices, "open_device", lambda name: 1 / 0)
    result = CliRunner().invoke(main, ["devices"], catch_exceptions=False)
    assert result.exit_code == 1
    assert result.stderr.startswith("internal error: ZeroDivisionError")
    result = CliRunner().invoke(main, ["devices"], env={"GRAAL_PY_TRACEBACK": "1"})
    assert isinstance(result.exception, ZeroDivisionError)


@pytest.mark.parametrize("problem", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_write_that_fails_halfway_leaves_the_old_file(problem):
    Path("old").write_text("old")
    with pytest.raises((click.ClickException, KeyboardInterrupt)), open_output(Path("old")) as file:
        file.write(b"new")
        raise problem
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("old", "old")]


def test_a_terminal_sees_progress_and_ctrl_c_ends_an_endless_kernel(kernels):
    terminal, its_end = pty.openpty()
    words = ["run", kernels, "-m", "spin", "--range", "1", "zeros:2", "--out", "out.npz"]
    with subprocess.Popen([*COMMAND, *words], env=environment(), stderr=its_end) as process:
        try:
            os.close(its_end)
            shown = b""
            while b"running" not in shown:
                shown += os.read(terminal, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
            while b"interrupted" not in shown:
                shown += os.read(terminal, 1000)
        finally:
            process.kill()
            os.close(terminal)
    assert shown.endswith((b"\x1b[Kinterrupted\r\n", b"\x1b[Kinterrupted"))
    assert not Path("out.npz").exists()


def test_a_reader_that_leaves_early_causes_no_message(kernels):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = subprocess.run(
        [*COMMAND, "compile", kernels], env=environment(), stdout=write_end, stderr=subprocess.PIPE
    )
    os.close(write_end)
    assert done.stderr == b""
