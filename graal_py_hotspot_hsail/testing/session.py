"""Holds the options, classes and worker processes that the kernel tests of one run share."""

from __future__ import annotations

import tempfile
from pathlib import Path

import pytest

from graal_py.classfile.classpath import expand_wildcards
from graal_py.classfile.jdk import JDK, find_jdk
from graal_py_hotspot_hsail.options import Options
from graal_py_hotspot_hsail.testing.build import SuiteBuilder
from graal_py_hotspot_hsail.testing.discovery import given_classpath
from graal_py_hotspot_hsail.testing.setting import Setting
from graal_py_hotspot_hsail.testing.worker import Worker


class Session:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.timeout = float(config.getoption("graal_timeout") or config.getini("graal_timeout"))
        self.classpath = expand_wildcards(given_classpath(config))
        self._builders: dict[JDK, SuiteBuilder] = {}
        self._workers: dict[JDK, Worker] = {}

    @staticmethod
    def of(config: pytest.Config) -> Session:
        if _SESSION not in config.stash:
            config.stash[_SESSION] = Session(config)
        return config.stash[_SESSION]

    def settings(self) -> list[Setting]:
        """Return a setting for each device that the command line names."""
        return [
            self.setting(d)
            for d in dict.fromkeys(self._config.getoption("graal_device") or ["sim"])
        ]

    def setting(self, device: str) -> Setting:
        option = self._config.getoption
        names = ("inline_everything", "compressed_oops", "math", "max_registers")
        values = {name: value for name in names if (value := option(f"graal_{name}")) is not None}
        phases = [phase for given in option("graal_disable") or () for phase in given.split(",")]
        pairs = dict(pair.partition("=")[::2] for pair in option("graal_substitutions") or ())
        try:
            options = Options.from_keywords(phases, pairs, **values)
        except ValueError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        check_races = option("graal_check_races") and device == "sim"
        jdk = find_jdk(option("graal_jdk"))
        return Setting(device, device, jdk, options, option("graal_heap_size"), check_races)

    def class_path(self, test: Path, jdk: JDK) -> list[Path]:
        """Return the class path of a test, its own classes first, and compile it if need be."""
        if jdk not in self._builders:
            self._builders[jdk] = SuiteBuilder(jdk, self.classpath, self._cache_folder())
        return [self._builders[jdk].classes_of(test), *self.classpath]

    def worker(self, jdk: JDK) -> Worker:
        if jdk not in self._workers:
            self._workers[jdk] = Worker(jdk)
            self._config.add_cleanup(self._workers[jdk].stop)
        return self._workers[jdk]

    def _cache_folder(self) -> Path:
        if hasattr(self._config, "cache"):
            return self._config.cache.mkdir("graal-py")
        folder = tempfile.TemporaryDirectory()
        self._config.add_cleanup(folder.cleanup)
        return Path(folder.name)


_SESSION = pytest.StashKey[Session]()
