"""What the text of a Java file tells, without a JDK."""

from __future__ import annotations

import re
from pathlib import Path

_COMMENT, _TEXT_BLOCK = r"//[^\n]*|/\*.*?\*/", '""".*?"""'
_STRING, _CHARACTER = r'"(?:\\.|[^"\\\n])*"', r"'(?:\\.|[^'\\\n])'"
_NOT_CODE = re.compile(f"{_COMMENT}|{_TEXT_BLOCK}|{_STRING}|{_CHARACTER}", re.DOTALL)


def _code(path: Path) -> str:
    return _NOT_CODE.sub(" ", path.read_text(encoding="utf-8", errors="replace"))


def package_of(path: Path) -> tuple[str, ...]:
    declaration = re.search(r"\bpackage\s+([^;]+);", _code(path))
    return tuple(part.strip() for part in declaration[1].split(".")) if declaration else ()


def class_name(path: Path) -> str:
    return ".".join([*package_of(path), path.stem])


def source_root(path: Path) -> Path:
    """The folder above the file's package, or its own if the folders are not the package's."""
    package = package_of(path)
    in_place = package and path.parent.parts[-len(package) :] == package
    return path.parents[len(package) if in_place else 0]


def extends(path: Path, ancestor: str, seen: tuple[Path, ...] = ()) -> bool:
    """Directly, or through classes whose sources lie under the same root."""
    if path in seen or not path.is_file():
        return False
    code = _code(path)
    header = re.search(
        rf"\bclass\s+{re.escape(path.stem)}\s*(?:<[^{{]*?>\s*)?extends\s+([\w.]+)", code
    )
    if header is None:
        return False
    name = header[1]
    imports = re.findall(rf"\bimport\s+([\w.]+)\.(?:{re.escape(name)}|\*)\s*;", code)
    names = [name, *(f"{package}.{name}" for package in imports)]
    files = [
        path.with_name(f"{name}.java"),
        *(source_root(path) / f"{n.replace('.', '/')}.java" for n in names),
    ]
    return ancestor in names or any(extends(file, ancestor, (*seen, path)) for file in files)
