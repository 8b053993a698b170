"""Writes a command's results. A file is replaced in one step, or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

OUTPUT_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)

_JAVA_FILES = (".class", ".java", ".jar")


def is_standard_output(path: Path | None) -> bool:
    return path is None or path == Path("-")


def refuse_to_overwrite(path: Path | None, inputs: Iterable[Path]) -> None:
    """Raise a usage error if the output file is one of the inputs.

    Any Java file may be an input, since classes are found as the compiler comes to them.
    """
    if path is None or not path.is_file():
        return
    # os.path.exists answers False for an argument that is too long to be a file's name.
    existing = filter(os.path.exists, inputs)
    if path.resolve().suffix.lower() in _JAVA_FILES or any(map(path.samefile, existing)):
        raise click.UsageError(f"{path} is an input, and will not be overwritten")


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    try:
        if path is None or is_standard_output(path):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
        else:
            with _replacing(path.resolve()) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        reason = error.strerror or error
        raise click.ClickException(f"cannot write {path or 'the output'}: {reason}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".graal-py-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as stream:
            yield stream
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
