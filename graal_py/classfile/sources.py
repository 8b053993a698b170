"""Reads what the text of a Java file tells, without a JDK."""

from __future__ import annotations

import re
from pathlib import Path

_COMMENT, _TEXT_BLOCK = r"//[^\n]*|/\*.*?\*/", '""".*?"""'
_STRING, _CHARACTER = r'"(?:\\.|[^"\\\n])*"', r"'(?:\\.|[^'\\\n])'"
_NOT_CODE = re.compile(f"{_COMMENT}|{_TEXT_BLOCK}|{_STRING}|{_CHARACTER}", re.DOTALL)


def code_of(path: Path) -> str:
    """Return the file's text without its comments and literals."""
    return _NOT_CODE.sub(" ", path.read_text(encoding="utf-8", errors="replace"))


def package_of(path: Path) -> tuple[str, ...]:
    declaration = re.search(r"\bpackage\s+([^;]+);", code_of(path))
    return tuple(part.strip() for part in declaration[1].split(".")) if declaration else ()


def source_root(path: Path) -> Path:
    """Return the folder above the file's package, or its own if the file lies elsewhere."""
    package = package_of(path)
    in_place = package and path.parent.parts[-len(package) :] == package
    return path.parents[len(package) if in_place else 0]
