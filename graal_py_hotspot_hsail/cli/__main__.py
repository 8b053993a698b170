"""The `graal-py` process, which is also `python -m graal_py_hotspot_hsail.cli`."""

import atexit
import gc
import io
import sys

from graal_py.garbage import fewer_collections


@fewer_collections()
def start() -> None:
    atexit.register(gc.freeze)  # Or Python would look for garbage once more.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Java string may hold a lone surrogate.
        sys.stdout.reconfigure(errors="backslashreplace")

    from graal_py_hotspot_hsail.cli.main import main

    main(prog_name="graal-py")


if __name__ == "__main__":
    start()
