"""Puts a recorded compilation into the page. Its script builds all elements from that data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from string import Template

from graal_py.meta.types import JavaMethod
from graal_py.version import __version__
from graal_py_hotspot_hsail.compiler.methods import entry_point
from graal_py_hotspot_hsail.compiler.vm import VirtualMachine
from graal_py_hotspot_hsail.tooling.explorer import listings
from graal_py_hotspot_hsail.tooling.explorer.ranking import rank_findings
from graal_py_hotspot_hsail.tooling.explorer.recording import Recording

_SCRIPTS = "rows", "listings", "diff", "edges", "graph", "findings", "selection", "layout", "page"


def explore(vm: VirtualMachine, method: JavaMethod, source_roots: Sequence[Path]) -> str:
    recording = Recording(method)
    code = vm.engine.compile([entry_point(method)], observer=recording)
    lirs = code.lir[::-1]  # The entry point comes first.
    histories = [recording.history_of(lir) for lir in lirs]
    parsed = dict.fromkeys(each for history in histories for each in history.methods())
    shown = [m for m in parsed if m is method or listings.is_users(m)]
    paths = dict.fromkeys(filter(None, map(listings.source_path, shown)))
    java = [r for p in paths for r in listings.java_rows(p, _read_source(p, source_roots))]
    hsail = list(listings.hsail_rows(code.hsail, code.lir))
    options = vm.options
    data = {
        "title": str(method),
        "settings": [
            f"graal-py {__version__}",
            f"JDK {vm.jdk.version}",
            f"{options.math} math",
            f"oops {options.compressed_oops}",
            *([] if options.inline_everything else ["no inlining"]),
            *([f"{options.max_registers} registers"] if options.max_registers else []),
            *(f"no {phase}" for phase in options.disable),
        ],
        "java": java or [listings.Row("no line numbers: compile with javac -g", style="note")],
        "bytecode": [row for each in shown for row in listings.bytecode_rows(each)],
        "functions": [
            {
                "name": listings.brief(h.method),
                "shortName": listings.short_name(h.method),
                "isUsers": h.is_users,
                "lines": list(h.snapshots.lines),
                "phases": h.snapshots.phases,
            }
            for h in histories
        ],
        "lir": [row for number, lir in enumerate(lirs) for row in listings.lir_rows(lir, number)],
        "hsail": hsail,
        "ptx": list(listings.ptx_rows(hsail)),
        "findings": rank_findings(histories),
    }
    # Without a `<`, no name or string from a class file can end the element that holds the data.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    page = Template(_asset("page.html"))
    return page.substitute(style=_asset("page.css"), script=script, data=text)


def _asset(name: str) -> str:
    return (resources.files(__package__) / name).read_text(encoding="utf-8")


def _read_source(path: str, roots: Sequence[Path]) -> str | None:
    """Read the source that a class file names, and never copy another kind of file to the page."""
    relative = Path(path)
    if relative.suffix.lower() not in (".java", ".kt", ".scala") or ".." in relative.parts:
        return None
    files = (file for root in roots for file in (root / relative, root / relative.name))
    found = next(filter(Path.is_file, files), None)
    return found.read_text(encoding="utf-8", errors="replace") if found else None
