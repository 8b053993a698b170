"""Presents Java test classes and their methods as pytest's files and items."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from graal_py.classfile.sources import code_of, package_of
from graal_py.errors import Error
from graal_py_hotspot_hsail.testing.reference import list_cases, run_case
from graal_py_hotspot_hsail.testing.session import Session
from graal_py_hotspot_hsail.testing.setting import Setting

_DECLARATION = re.compile(r"\b(?:class|interface|enum|record)\s+([\w$]+)")
_COMPILE_ALLOWANCE = 10  # Seconds, on top of a JUnit timeout, which was set for the JVM alone.


class JavaFile(pytest.File):
    def collect(self) -> Iterator[JavaCase]:
        session = Session.of(self.config)
        try:
            settings = self.ihook.pytest_graal_settings(config=self.config, path=self.path)
            settings = settings or session.settings()
            classpath = session.class_path(self.path, settings[0].jdk)
            worker = session.worker(settings[0].jdk)
            cases = worker.call(
                60 + session.timeout, list_cases, classpath, self._classes(classpath[0])
            )
        except Error as error:
            raise self.CollectError(str(error)) from None
        for class_name, method, seconds in cases:
            simple_name = class_name.rpartition(".")[2]
            prefix = "" if simple_name == self.path.stem else f"{simple_name.replace('$', '.')}."
            timeout = seconds + _COMPILE_ALLOWANCE if seconds else session.timeout
            for setting in settings:
                name = f"{prefix}{method}[{setting.name}]"
                yield JavaCase.from_parent(
                    self,
                    name=name,
                    class_name=class_name,
                    method=method,
                    setting=setting,
                    timeout=timeout,
                )

    def _classes(self, compiled: Path) -> list[str]:
        """Name the classes that this file declares, among those compiled from its folder."""
        declared = set(_DECLARATION.findall(code_of(self.path)))
        package = package_of(self.path)
        names = sorted(file.stem for file in compiled.joinpath(*package).glob("*.class"))
        return [
            ".".join([*package, name])
            for name in names
            if name in declared or declared.issuperset(name.split("$"))
        ]


class JavaCase(pytest.Item):
    def __init__(
        self, *, class_name: str, method: str, setting: Setting, timeout: float, **others: Any
    ) -> None:
        super().__init__(**others)
        self.class_name, self.method = class_name, method
        self.setting, self.timeout = setting, timeout

    def runtest(self) -> None:
        session, setting = Session.of(self.config), self.setting
        classpath, worker = session.class_path(self.path, setting.jdk), session.worker(setting.jdk)
        try:
            case = classpath, self.class_name, self.method, setting
            verdict = worker.call(self.timeout, run_case, *case)
        finally:
            self.add_report_section("call", "stdout", worker.take_output())
        if verdict.status == "skipped":
            raise pytest.skip.Exception(verdict.text, _use_item_location=True)
        if verdict.status == "failed":
            raise Error(verdict.text + "".join(map(self._offer, verdict.hsail)))

    def _offer(self, hsail: str) -> str:
        with tempfile.NamedTemporaryFile(
            "w", prefix=f"{self.path.stem}-", suffix=".hsail", delete=False
        ) as file:
            file.write(hsail)
        return f"\nThe kernel's HSAIL is in {file.name}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Error):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        text = self.path.read_text(encoding="utf-8", errors="replace")
        found = re.search(rf"\bvoid\s+{re.escape(self.method)}\s*\(", text)
        line = text.count("\n", 0, found.start()) if found else 0
        return self.path, line, f"{self.path.stem}.{self.name}"
