"""The command line of `java`, taken apart as its launcher does."""

from __future__ import annotations

import os
import re
import shlex
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

_CLASS_PATH = ("-cp", "-classpath", "--class-path")
# The launcher takes these with their value as the next word; the JVM wants them joined.
_WITH_VALUE = (
    *("--module-path", "--upgrade-module-path", "--add-modules", "--limit-modules"),
    *("--add-exports", "--add-opens", "--add-reads", "--patch-module", "--enable-native-access"),
)
_ALIASES = {"-p": "--module-path", "-m": "--module"}
_LAUNCHER_ONLY = ("-server", "-client", "-Xdiag")
_VERSION_FLAGS = {"-showversion": "-version", "--show-version": "--version"}


class Mode(Enum):
    """The values are those of sun.launcher.LauncherHelper."""

    CLASS, JAR, MODULE, SOURCE = 1, 2, 3, 4


@dataclass
class JavaCommand:
    mode: Mode = Mode.CLASS
    main: str = ""  # Empty if there is no program, as with -version.
    version_flag: str | None = None  # Has `java` print what is to come before the program.
    options: list[str] = field(default_factory=list)  # For the JVM.
    classpath: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)


def parse_command(words: Sequence[str]) -> JavaCommand:
    """Raises ValueError."""
    command, path = JavaCommand(), os.environ.get("CLASSPATH", ".")
    rest = deque([*shlex.split(os.environ.get("JDK_JAVA_OPTIONS", "")), *words])
    while rest and not command.main:
        word = rest.popleft()
        flag, equals, value = word.partition("=") if word.startswith("--") else (word, "", "")
        flag = _ALIASES.get(flag, flag)
        if flag in (*_CLASS_PATH, *_WITH_VALUE, "--module", "--source") and not equals:
            if not rest:
                raise ValueError(f"{word} needs a value")
            value = rest.popleft()
        if word.startswith("@"):
            text = Path(word[1:]).read_text(encoding="utf-8")
            rest.extendleft(reversed(shlex.split(text, comments=True)))
        elif flag in _CLASS_PATH:
            path = value
        elif word.startswith("-Djava.class.path="):
            path = word.partition("=")[2]
        elif flag in _WITH_VALUE:
            command.options.append(f"{flag}={value}")
        elif flag == "--module":
            command.mode, command.main = Mode.MODULE, value
            command.options.append(f"-Djdk.module.main={value.partition('/')[0]}")
        elif flag == "--source":
            command.mode = Mode.SOURCE
            command.options.append(f"-Djdk.internal.javac.source={value}")
        elif flag == "-jar":
            command.mode = Mode.JAR
        elif word in _VERSION_FLAGS:
            command.version_flag = _VERSION_FLAGS[word]
        elif re.fullmatch(r"-Djava\.security\.manager(=(?!(dis)?allow$).*)?", word):
            raise ValueError("streams cannot be offloaded under a security manager")
        elif not word.startswith("-"):
            command.main = word
        elif word not in _LAUNCHER_ONLY:
            command.options.append(word)
    command.arguments = list(rest)
    if (
        command.mode is Mode.CLASS
        and command.main.endswith(".java")
        and Path(command.main).exists()
    ):
        command.mode = Mode.SOURCE
    if command.mode is Mode.SOURCE:
        command.options.append("--add-modules=ALL-DEFAULT")
    entries = [command.main] if command.mode is Mode.JAR else path.split(os.pathsep)
    command.classpath = [entry or "." for entry in entries]
    return command
