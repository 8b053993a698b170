"""Lists the parts of the JDK that need the host.

Any native method is refused anyway. Naming these gives a clearer message at the user's own line,
and keeps the parser out of thousands of methods that could never run.
"""

from __future__ import annotations

import re
from functools import cache

PASS_IT_IN = "compute the value before the launch and pass it as an argument"

THREAD_LOCAL = r"java/lang/(Inheritable)?ThreadLocal[.$]"

_NEEDS = {
    (
        "value of a ThreadLocal for each work-item",
        "allocate scratch space in the work-item itself, where a small array costs next to nothing",
    ): (THREAD_LOCAL,),
    ("Vector API", "write a plain loop, since the work-items themselves fill the vector lanes"): (
        r"jdk/(incubator|internal/vm)/vector/",
    ),
    ("colour management", "convert the image to TYPE_INT_ARGB outside the kernel"): (
        r"java/awt/color/\w+\.(to|from)(RGB|CIEXYZ)$",
        r"java/awt/image/ComponentColorModel\.initScale$",
        r"sun/java2d/cmm/",
    ),
    ("input or output", "store the values in an array, and read or write it outside the kernel"): (
        r"java/lang/System\.(in|out|err|console|set(In|Out|Err))$",
        r"java/lang/Throwable\.printStackTrace",
        r"java/lang/IO\.",
        r"java/io/(File|Console|PrintStream|RandomAccessFile|Object(Input|Output|StreamClass))",
        r"java/(net|nio/file|nio/channels|util/logging|sql)/",
    ),
    ("threads", "let the work-items be the threads, and share through atomics"): (
        r"java/lang/(Virtual)?Thread(Group)?[.$]",
        r"java/lang/Object\.(wait|notify)",
        r"java/util/concurrent/(ForkJoin|CountedCompleter|Recursive|Executors|ThreadPool|locks/)",
        r"java/util/concurrent/CompletableFuture",
        r"java/util/stream/\w+\.isParallel",
    ),
    ("way to launch a range", "call Range.forEach from the host, or write a loop"): (
        r"graal_py/api/Range\.",
    ),
    ("reflection", "write Foo.class, and compile for Java 5 or later, where that is a constant"): (
        r"java/lang/Class\.forName",
    ),
    ("reflection", "name the class or member in the code"): (
        r"java/lang/reflect/(?!Array\.)",
        r"java/lang/(invoke/|ref/|ClassLoader|ClassValue|Module|StackWalker|Package)",
        r"java/lang/Class\.(newInstance|get(Declared|Method|Field|Constructor|Annot))",
        r"java/lang/Class\.get(ClassLoader|Module|Resource|Generic|RecordComponents|Interfaces)",
        r"java/lang/Class\.get(Modifiers|Signers|ProtectionDomain|Package$)",
        r"java/util/ServiceLoader",
    ),
    ("operating system", PASS_IT_IN): (
        r"java/lang/(Runtime|Process\w*|SecurityManager)\.",
        r"java/lang/System\.(exit|getenv|(get|set|clear)Propert|load|getLogger|getSecurity)",
        r"java/lang/(Boolean\.getBoolean|Integer\.getInteger|Long\.getLong)$",
        r"java/security/",
    ),
    ("use for the JDK's inner workings as text", "call toString on your own objects"): (
        # Any call of Object.toString would bring these, and all that they print.
        r"(jdk/internal/math/FDBigInteger|java/math/\w*MutableBigInteger)\.toString",
        r"java/(util/stream/.*|io/ObjectStreamField)\.toString",
    ),
    ("tables of Unicode names and normal forms", PASS_IT_IN): (
        r"java/lang/CharacterName\.",
        r"java/text/Normalizer\.",
        r"sun/text/Normalizer\.",
    ),
    (
        "locales",
        "build the text with +, StringBuilder or String.format, or format it outside the kernel",
    ): (
        r"java/lang/ConditionalSpecialCasing",
        r"java/util/(Formatter|ResourceBundle|Scanner|TimeZone|Calendar)",
        r"java/time/format/DateTimeTextProvider\.findStore",
        r"java/text/\w*Format\.",
        r"sun/util/locale/(?!BaseLocale\.(get(Language|Script|Region|Variant)|<init>|equals|hash))",
    ),
}
# Among those, what our patches provide after all.
_PROVIDED = (
    r"java/lang/invoke/MethodHandles\.(lookup|privateLookupIn|(arrayElement|byteArrayView)VarH)",
    r"java/lang/invoke/MethodHandles\$Lookup\.(<init>|lookupClass|find(Static)?VarHandle)",
    r"java/lang/invoke/VarHandle\.(<init>|\w+Fence)",
    r"java/lang/ref/(Weak|Soft)?Reference\.(<(cl)?init>|get|clear|clock|reachabilityFence)$",
)
# And what they provide for the JDK's own use, with answers that need not be the host's.
_STAND_INS = (
    r"java/lang/(System\.get(Property|SecurityManager)|Class\.getClassLoader0?)$",
    r"java/lang/(Boolean\.getBoolean|Integer\.getInteger|Long\.getLong)$",
    r"java/lang/Runtime\.(<(cl)?init>|getRuntime|currentRuntime|availableProcessors)",
    r"java/lang/(ThreadLocal\.(<init>|get|initialValue)|Thread\.onSpinWait)$",
    r"java/util/stream/\w+\.isParallel",
    r"java/util/concurrent/(RecursiveTask\.|ForkJoinTask\.(<init>|invoke|join|exec|getRawResult)$)",
    r"java/util/concurrent/ForkJoinPool\.getCommonPoolParallelism",
    r"java/security/(AccessController\.doPrivileged|PrivilegedAction\.)",
)


@cache
def _either(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


@cache
def needs_host(class_name: str, member: str, for_system: bool) -> tuple[str, str] | None:
    """Return what a JDK member needs and a hint, or None. `for_system` is for the JDK's uses."""
    key, provided = f"{class_name}.{member}", _PROVIDED + _STAND_INS * for_system
    if class_name.endswith(("Exception", "Error")) or _either(provided).match(key):
        return None
    return next((need for need, patterns in _NEEDS.items() if _either(patterns).match(key)), None)
