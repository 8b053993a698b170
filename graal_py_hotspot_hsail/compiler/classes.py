"""A kernel's classes come from the user, from the JDK and from our runtime libraries."""

from __future__ import annotations

import io
import pickle
from pathlib import Path
from typing import Any

from graal_py.classfile.classpath import ClassSource, InMemory, Jar, open_class_path
from graal_py.classfile.jdk import JDK, find_jdk
from graal_py.classfile.library import library_classes
from graal_py.classfile.model import ClassFile
from graal_py.classfile.target import ClassPath, StrPath, Target, find_target
from graal_py.errors import CompileError
from graal_py.meta.access import MetaAccess
from graal_py.meta.types import JavaType, Provenance
from graal_py.replacements import LIBRARY as STANDARD_LIBRARY
from graal_py.version import __version__
from graal_py_hotspot_hsail.api import LIBRARY as API_LIBRARY
from graal_py_hotspot_hsail.replacements import LIBRARY as HOTSPOT_LIBRARY
from graal_py_hsail.replacements import LIBRARY as MATH_LIBRARY

# Each library may use those before it.
LIBRARIES = (STANDARD_LIBRARY, MATH_LIBRARY, HOTSPOT_LIBRARY)

HiddenClasses = list[tuple[ClassFile, Provenance]]


def find_kernel_class(target: StrPath | Target, classpath: ClassPath, jdk: JDK) -> Target:
    """Find the class that a user names. A source file is compiled against `graal_py.api`."""
    return find_target(target, classpath, jdk, [library_classes(API_LIBRARY, jdk)])


class HotSpotMetaAccess(MetaAccess):
    """Adds our runtime libraries to a MetaAccess, and can be pickled.

    The pickle has the user's classes that were loaded, so their files may change or go.
    """

    def __init__(self, jdk: JDK, target: Target) -> None:
        libraries = [library_classes(home, jdk, LIBRARIES[:i]) for i, home in enumerate(LIBRARIES)]
        super().__init__(jdk, libraries, target, [library_classes(API_LIBRARY, jdk)])
        self._target = target
        self.hidden: HiddenClasses = []

    def define_hidden(self, file: ClassFile, provenance: Provenance) -> JavaType:
        self.hidden.append((file, provenance))
        return super().define_hidden(file, provenance)

    def pickle(self, value: object) -> bytes:
        """Pickle a value whose types and methods go by name, for a MetaAccess that has them."""
        meta = self

        class Saver(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                return "meta" if value is meta else None

        Saver(stream := io.BytesIO()).dump(value)
        return stream.getvalue()

    def unpickle(self, data: bytes) -> Any:
        """Restore what `pickle` saved, with this MetaAccess's types and methods."""
        meta = self

        class Loader(pickle.Unpickler):
            def persistent_load(self, name: object) -> MetaAccess:
                return meta

        return Loader(io.BytesIO(data)).load()

    def __reduce__(self) -> tuple[Any, ...]:
        sources: list[ClassSource | Path] = []
        for provenance in (Provenance.USER, Provenance.LIBRARY):
            files = {n: f.data for n, f in self.class_files.items() if f.provenance is provenance}
            sources.append(InMemory("the pickle", files, provenance is Provenance.LIBRARY))
        sources += [s.path if isinstance(s, Jar) else s for s in self._target.sources]
        made_by = __version__, self.jdk.home, _release(self.jdk.home)
        return _restore, (*made_by, self._target.class_name, sources, self.hidden)


def _release(home: Path) -> bytes | None:
    file = home / "release"
    return file.read_bytes() if file.is_file() else None


def _restore(
    version: str,
    home: Path,
    release: bytes,
    class_name: str,
    saved: list[ClassSource | Path],
    hidden: HiddenClasses,
) -> HotSpotMetaAccess:
    """Unpickle, given the same builds of the JDK and of graal-py, whose objects the heap holds."""
    jdk = find_jdk(home if _release(home) == release else None)
    if version != __version__ or _release(jdk.home) != release:
        raise CompileError(
            f"the kernel was pickled with graal-py {version} and the JDK at {home}",
            hint="install the same releases here and set JAVA_HOME, or compile the kernel here",
        )
    sources: list[ClassSource] = []
    for source in saved:
        sources += open_class_path([source], jdk.version) if isinstance(source, Path) else [source]
    meta = HotSpotMetaAccess(jdk, Target(class_name, sources))
    for file, provenance in hidden:
        meta.define_hidden(file, provenance)
    return meta
