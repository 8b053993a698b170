"""Reads what a jar's manifest says about finding classes."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

# A URL with no scheme but `file`, and no host but this one. The group is its path.
_LOCAL_URL = re.compile(rb"(?i)(?:file:|(?![a-z][\w+.-]*:))(?://(?:localhost)?(?=/)|(?!//))([^#]*)")


@dataclass(frozen=True)
class PathEntry:
    """Names an entry of a class path. A manifest marks a folder with a slash, whatever is there."""

    path: Path
    is_folder: bool


class Manifest:
    """Reads the main section of a manifest. A line that is no attribute is a ValueError."""

    def __init__(self, data: bytes) -> None:
        self._attributes: dict[bytes, bytes] = {}
        unwrapped = re.sub(rb"\r\n?", b"\n", data).replace(b"\n ", b"")
        for line in unwrapped.split(b"\n")[:-1]:  # Java drops a last line that has no line break.
            if not line:
                break
            if not (attribute := re.fullmatch(rb"([\w-]+): (.*)", line)):
                raise ValueError("its manifest is malformed")
            self._attributes[attribute[1].lower()] = attribute[2]

    @property
    def is_multi_release(self) -> bool:
        return self._attributes.get(b"multi-release", b"").lower() == b"true"

    def class_path(self, folder: Path) -> list[PathEntry]:
        """Return the entries of Class-Path, which are URLs relative to the jar's folder."""
        entries = []
        for url in self._attributes.get(b"class-path", b"").split():
            if local := _LOCAL_URL.match(url):
                path = Path(os.path.normpath(folder / unquote(local[1])))
                entries.append(PathEntry(path, local[1].split(b"/")[-1] in (b"", b".", b"..")))
        return entries
