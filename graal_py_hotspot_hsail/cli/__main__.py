"""The `graal-py` process, which is also `python -m graal_py_hotspot_hsail.cli`."""

import atexit
import gc

from graal_py.garbage import fewer_collections


@fewer_collections()
def start() -> None:
    atexit.register(gc.freeze)  # Or Python would look for garbage once more.

    from graal_py_hotspot_hsail.cli.main import main

    main(prog_name="graal-py")


if __name__ == "__main__":
    start()
