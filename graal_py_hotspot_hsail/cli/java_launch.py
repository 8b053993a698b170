"""Turns the words of `graal-py java` into a command for the real `java`, and runs that.

The time that this takes is added to every program's, so the usual options are handled here, with
next to nothing imported. The others, and all errors, are left to `cli.java`.
"""

# ruff: noqa: PTH113, PTH118, PTH120, PTH123
from __future__ import annotations

import os
import re
import signal

from graal_py_hotspot_hsail.jvm.jar import agent_jar

SWITCHES = (
    *("--report", "--require-offload", "--jdk-sums", "--check-races", "-h", "--help"),
    *("--inline-everything", "--no-inline-everything"),
)
WITH_VALUE = (
    *("--device", "--jdk", "--heap-size", "--compressed-oops", "--math", "--max-registers"),
    *("--disable", "--substitute", "--substitutions"),
)
_NEED_NO_CHECK = ("--report", "--require-offload", "--jdk-sums", "--device=sim", "--device=cpu")
# Those of `java` whose value may be the next word.
_JAVA_WITH_VALUE = (
    *("-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path"),
    *("--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads"),
    *("--patch-module", "--enable-native-access", "--source"),
)


def split_words(words: list[str]) -> tuple[list[str], list[str]]:
    """Return our options, each as one word, and `java`'s. All after the main class is `java`'s."""
    ours, theirs, rest = list[str](), list[str](), list(words)
    while rest:
        word = rest.pop(0)
        name, has_value, _ = word.partition("=")
        if name not in (*SWITCHES, *WITH_VALUE, "--"):
            theirs += [word, rest.pop(0)] if word in _JAVA_WITH_VALUE and rest else [word]
        elif names_program(theirs):
            return ours, [*theirs, word, *rest]
        elif name in WITH_VALUE and not has_value and rest:
            ours.append(f"{word}={rest.pop(0)}")
        elif word != "--":
            ours.append(word)
    return ours, theirs


def names_program(words: list[str]) -> bool:
    """Tell whether some arguments of `java` get as far as a main class, a jar or a source file."""
    rest = list(words)
    while rest:
        word = rest.pop(0)
        if word.startswith("@"):
            rest[:0] = _words_in(word[1:])
        elif word in _JAVA_WITH_VALUE:
            del rest[:1]
        elif word.startswith("--module=") or not word.startswith("-"):
            return True
    return False


def _words_in(path: str) -> list[str]:
    """Return the words of an argument file, well enough to tell options from the rest.

    Anything but a plain file is left unread, since `java` could not read a pipe again.
    """
    if not os.path.isfile(path):
        return []
    with open(path, encoding="latin-1") as file:
        words = re.findall(
            r"""#.*|(?:"(?:\\[\s\S]|[^"\\\n])*"?|'[^'\n]*'?|[^\s#"'])+""", file.read()
        )
    return [re.sub("[\"'@]", "", word) for word in words if not word.startswith("#")]


def launch_if_plain(words: list[str]) -> None:
    """Become `java`, or return if anything needs checking or explaining."""
    try:
        ours, theirs = split_words(words)
        homes = [word.partition("=")[2] for word in ours if word.startswith("--jdk=")]
        flags = [word for word in ours if not word.startswith("--jdk=")]
        home = (homes[-1] if homes else None) or os.environ.get("JAVA_HOME") or _home_on_path()
        if set(flags) <= set(_NEED_NO_CHECK) and names_program(theirs) and _is_recent(home):
            launch(home, flags, theirs)
    except Exception:  # `cli.java` will meet it again, and explain it.
        return


def _home_on_path() -> str:
    javas = (os.path.join(folder, "java") for folder in os.get_exec_path())
    java = next(path for path in javas if os.path.isfile(path) and os.access(path, os.X_OK))
    return os.path.dirname(os.path.dirname(os.path.realpath(java)))


def _is_recent(home: str) -> bool:
    with open(os.path.join(home, "release"), "rb") as release:
        return bool(re.search(rb'(?m)^JAVA_VERSION="(1[7-9]|[2-9]\d)', release.read()))


def launch(home: str, flags: list[str], words: list[str]) -> None:
    """Replace this process by a JDK's `java`, with the agent and its flags before the words."""
    options = ",".join(flag.removeprefix("--") for flag in flags)
    agent = f"{_agent_option(words)}{agent_jar(home)}{'=' * bool(options)}{options}"
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    java = os.path.join(home, "bin", "java")
    os.execve(java, [java, agent, *words], _first_environment())


def _agent_option(words: list[str]) -> str:
    """Return the quickest way to name an agent that is sure to work.

    `-javaagent` is the other way plus `--add-modules java.instrument`, which costs the JVM its
    archived module graph, and so about 70 ms. A program on the class path has that module anyway.
    """
    more = (os.environ.get(name, "") for name in ("JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS"))
    may_lack_module = any(re.search(r"(^|\s)(-m\b|@)|-module", word) for word in (*words, *more))
    return "-javaagent:" if may_lack_module else "-agentlib:instrument="


def _first_environment() -> dict[bytes, bytes]:
    """Return the environment as it was before Python coerced a C locale to UTF-8 in it."""
    with open("/proc/self/environ", "rb") as file:
        pairs = (entry.partition(b"=") for entry in file.read().split(b"\0"))
        return {name: value for name, _, value in pairs if name}
