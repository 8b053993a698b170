"""A stand-in for NVIDIA's driver library, for native code that loads it with `dlopen`.

Its card has memory that the host cannot touch and streams that really run in the background, and
it runs PTX by translating it to C. It is strict, so that what would fail on a real card fails here.
The threads of a kernel run one at a time, and give way to each other at barriers and shuffles.
"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent


def build(folder: Path) -> Path:
    """Build `libcuda.so.1` in a folder and return its path. Compiled PTX is cached beside it."""
    sources = sorted(path for path in SOURCES.iterdir() if path.suffix in (".c", ".h", ".py"))
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    library = folder.resolve() / "libcuda.so.1"
    cache = library.with_name(f"modules-{version}")
    cache.mkdir(parents=True, exist_ok=True)
    paths = {"PYTHON": sys.executable, "PROJECT": SOURCES.parents[2], "CACHE": cache}
    command = ["gcc", "-O1", "-Wall", "-shared", "-fPIC", "-fvisibility=hidden", "-pthread"]
    command += ["-U_FORTIFY_SOURCE"]  # It would forbid a `longjmp` to another stack.
    command += ["-D_GNU_SOURCE", *(f'-D{name}="{path}"' for name, path in paths.items())]
    command += [f"-Wl,-soname,{library.name},-z,nodelete", "-o", library, *SOURCES.glob("*.c")]
    subprocess.run([*command, "-ldl", "-lm"], check=True)
    return library


def environment(
    library: Path,
    *,
    memory_size: int | None = None,
    faulting_launch: int | None = None,
    totals: Path | None = None,
) -> dict[str, str]:
    """Return the variables to add for a process, so that `dlopen("libcuda.so.1")` finds the card.

    The card has `memory_size` bytes, 2 GiB by default. It faults in launch number
    `faulting_launch`, where the first is 1. From `cuInit` on, the JSON file `totals` holds
    `bytes_to_card`, `bytes_from_card` and `launches`.
    """
    search_path = filter(None, [str(library.parent), os.environ.get("LD_LIBRARY_PATH")])
    variables = {
        "LD_LIBRARY_PATH": os.pathsep.join(search_path),
        "STAND_IN_MEMORY_SIZE": memory_size,
        "STAND_IN_FAULTING_LAUNCH": faulting_launch,
        "STAND_IN_TOTALS": totals,
    }
    return {name: str(value) for name, value in variables.items() if value is not None}
