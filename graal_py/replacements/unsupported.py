"""The parts of the JDK that need the host.

Any native method is refused anyway. Naming these gives a clearer message at the user's own line,
and keeps the parser out of thousands of methods that could never run.
"""

from __future__ import annotations

import re
from functools import cache

PASS_IT_IN = "compute the value before the launch and pass it as an argument"

_NEEDS = {
    ("input or output", "store the values in an array, and read or write it outside the kernel"): (
        r"java/lang/System\.(in|out|err|console|set(In|Out|Err))$",
        r"java/lang/Throwable\.printStackTrace",
        r"java/lang/IO\.",
        r"java/io/(File|Console|PrintStream|RandomAccessFile|Object(Input|Output|Stream))",
        r"java/(net|nio/file|nio/channels|util/logging|sql)/",
    ),
    ("threads", "let the work-items be the threads, and share through atomics"): (
        r"java/lang/(Virtual)?Thread(Group|Local)?[.$]",
        r"java/lang/Object\.(wait|notify)",
        r"java/util/concurrent/(ForkJoin|CountedCompleter|Recursive|Executors|ThreadPool|locks/)",
        r"java/util/concurrent/(CompletableFuture|ThreadLocalRandom)",
    ),
    ("reflection", "name the class or member in the code"): (
        r"java/lang/reflect/(?!Array\.)",
        r"java/lang/(invoke/|ref/|ClassLoader|ClassValue|Module|StackWalker|Package)",
        r"java/lang/Class\.(forName|newInstance|get(Declared|Method|Field|Constructor|Annot))",
        r"java/lang/Class\.get(ClassLoader|Module|Resource|Generic|RecordComponents)",
        r"java/util/ServiceLoader",
    ),
    ("operating system", PASS_IT_IN): (
        r"java/lang/(Runtime|Process\w*|SecurityManager)\.",
        r"java/lang/System\.(exit|getenv|[gs]etPropert|load|getLogger)",
        r"java/security/",
    ),
    ("locales", "build the text with + or StringBuilder, or format it outside the kernel"): (
        r"java/lang/String\.format",
        r"java/util/(Formatter|ResourceBundle|Scanner|TimeZone|Calendar)",
        r"java/text/\w*Format\.",
    ),
}


@cache
def _patterns() -> list[tuple[tuple[str, str], re.Pattern[str]]]:
    return [(need, re.compile("|".join(patterns))) for need, patterns in _NEEDS.items()]


@cache
def needs_host(class_name: str, member: str) -> tuple[str, str] | None:
    """What a member of a JDK class needs, and a hint."""
    if class_name.endswith(("Exception", "Error")):
        return None
    key = f"{class_name}.{member}"
    return next((need for need, pattern in _patterns() if pattern.match(key)), None)
