"""Starts the `graal-py` process, which is also `python -m graal_py_hotspot_hsail.cli`."""

import sys


def start() -> None:
    if sys.argv[1:2] == ["java"]:
        from graal_py_hotspot_hsail.cli.java_launch import launch_if_plain

        launch_if_plain(sys.argv[2:])

    from graal_py.garbage import fewer_collections

    with fewer_collections():
        _run()


def _run() -> None:
    import atexit
    import gc
    import io

    atexit.register(gc.freeze)  # Or Python would look for garbage once more.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A Java string may hold a lone surrogate.
        sys.stdout.reconfigure(errors="backslashreplace")

    from graal_py_hotspot_hsail.cli.main import main

    main(prog_name="graal-py")


if __name__ == "__main__":
    start()
