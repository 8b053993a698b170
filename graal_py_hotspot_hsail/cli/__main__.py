"""The `graal-py` process, which is also `python -m graal_py_hotspot_hsail.cli`."""

import atexit
import gc


def start() -> None:
    # Loading and compiling make many objects and little garbage. Looking for some as often as
    # Python does, and once more at exit, would add a tenth to a small kernel's time.
    gc.set_threshold(100_000, 3, 3)
    atexit.register(gc.freeze)
    from graal_py_hotspot_hsail.cli.main import main

    main(prog_name="graal-py")


if __name__ == "__main__":
    start()
