"""Finds the command, and turns whatever it raises into a message and an exit status."""

from __future__ import annotations

import os
import signal
import warnings
from importlib import import_module
from typing import NoReturn

import click

from graal_py.errors import Error
from graal_py.version import __version__

# Each is the `command` of the module of that name, which is imported only when it is needed.
COMMANDS = ("compile", "run", "test", "java", "jar", "explore", "devices")

_SHOW_TRACEBACK = "GRAAL_PY_TRACEBACK"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise  # These are click's to handle.
        except KeyboardInterrupt:
            _stop("interrupted", 128 + signal.SIGINT)
        except Exception as error:
            if os.environ.get(_SHOW_TRACEBACK):
                raise
            _stop(_explain(error), 1)


def _explain(error: Exception) -> str:
    match error:
        case Error():
            return str(error)
        case OSError(strerror=str(reason), filename=file):
            return f"{file}: {reason}" if file else reason
        case MemoryError():
            return f"out of memory. {error}".strip()
    return (
        f"internal error: {error!r}\n"
        f"    hint: this is a fault in graal-py; {_SHOW_TRACEBACK}=1 shows where it lies"
    )


def _stop(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    raise click.exceptions.Exit(status)


def _show_warning(message: Warning | str, *origin: object, **more: object) -> None:
    click.echo(f"warning: {message}", err=True)


@click.group(
    "graal-py",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="graal-py", message="%(prog)s %(version)s")
def main() -> None:
    """Compile Java bytecode to HSAIL, and run it on a simulator, the CPU or an NVIDIA GPU."""
