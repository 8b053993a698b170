"""What the text of a Java file tells, without a JDK."""

from __future__ import annotations

import re
from pathlib import Path

_TESTER = "graal_py.testing.KernelTester"
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"', re.DOTALL)


def _code(path: Path) -> str:
    return _COMMENT_OR_STRING.sub(" ", path.read_text(encoding="utf-8", errors="replace"))


def _package(code: str) -> list[str]:
    declaration = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    return declaration[1].split(".") if declaration else []


def class_name(path: Path) -> str:
    return ".".join([*_package(_code(path)), path.stem])


def source_root(path: Path) -> Path:
    """The folder above the file's package."""
    package = tuple(_package(_code(path)))
    in_place = package and path.parent.parts[-len(package) :] == package
    return path.parents[len(package) if in_place else 0]


def extends_kernel_tester(path: Path, seen: tuple[Path, ...] = ()) -> bool:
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
    return _TESTER in names or any(extends_kernel_tester(file, (*seen, path)) for file in files)
