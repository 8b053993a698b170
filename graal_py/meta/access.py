"""MetaAccess loads each class once, from the JDK, our runtime library or the class path."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from graal_py.classfile import model
from graal_py.classfile.classpath import Folder, JDKImage, missing_class_hint
from graal_py.classfile.jdk import JDK
from graal_py.classfile.model import ClassFile, MemberRef
from graal_py.classfile.patches import apply_patch, patch_name, rename_patches
from graal_py.classfile.reader import read_class
from graal_py.classfile.target import Target
from graal_py.errors import CompileError
from graal_py.meta.kinds import OBJECT, JavaKind, class_name, kind_of
from graal_py.meta.types import JavaField, JavaMethod, JavaType, Provenance, UnreadType

_FINAL_CLASS = model.PUBLIC | model.FINAL | model.ABSTRACT
_MAX_HIERARCHY_DEPTH = 150


class MissingClassError(CompileError):
    """A class is on no part of the class path."""


class FoundClass(NamedTuple):
    """Holds a class file from the class path, and the label of the place that has it."""

    data: bytes
    provenance: Provenance
    label: str


class MetaAccess:
    """Resolves names to types, methods and fields, and remembers what it has read for that."""

    def __init__(
        self, jdk: JDK, runtime: Iterable[Path], target: Target, provided: Iterable[Path] = ()
    ) -> None:
        """`provided` has folders of libraries that are found even if the class path lacks them."""
        self.jdk = jdk
        self._image = JDKImage(jdk)
        self._runtime = [Folder(path) for path in runtime]
        self._user = target.sources
        self._provided = [Folder(path) for path in provided]
        self._home = next((s for s in self._user if s.read(target.class_name) is not None), None)
        self._types: dict[str, JavaType] = {}
        # What the class path has given. It is read once, so that files may change or go.
        self.class_files: dict[str, FoundClass] = {}
        self.asked: dict[str, None] = {}  # The names of all classes sought, found or not.
        self.listed: dict[str, list[str]] = {}  # The user's classes in some packages.
        self.defined: dict[str, Provenance] = {}  # The classes that have been loaded from files.
        self._loading: list[str] = []
        self._primitives = {
            kind: JavaType(
                self, ClassFile(str(kind), _FINAL_CLASS, None), Provenance.JDK, None, kind
            )
            for kind in JavaKind
            if kind is not OBJECT
        }

    def lookup(self, name: str) -> JavaType:
        """Return a class by its internal name, or an array type by its descriptor."""
        if name not in self._types:
            if name in self._loading or len(self._loading) > _MAX_HIERARCHY_DEPTH:
                raise CompileError(
                    f"the inheritance of {name.replace('/', '.')} is cyclic or too deep"
                )
            self._loading.append(name)
            try:
                self._types[name] = self._array(name) if name[:1] == "[" else self._load(name)
            finally:
                self._loading.pop()
        return self._types[name]

    def type_of(self, descriptor: str) -> JavaType:
        kind = kind_of(descriptor)
        return self.lookup(class_name(descriptor)) if kind is OBJECT else self._primitives[kind]

    def method(self, reference: MemberRef) -> JavaMethod:
        owner = self.lookup(reference.owner)
        if method := owner.find_method(reference.name, reference.descriptor):
            return method
        raise stale(f"{owner} has no method {reference.name}{reference.descriptor}")

    def field(self, reference: MemberRef) -> JavaField:
        owner = self.lookup(reference.owner)
        if field := owner.find_field(reference.name, reference.descriptor):
            return field
        raise stale(f"{owner} has no field {reference.name}")

    def routine(self, path: str) -> JavaMethod:
        """Return a method of our runtime that has no overloads, such as `graalpy/vm/Stubs.trap`."""
        owner, name = path.split(".")
        (method,) = (m for m in self.lookup(owner).methods.values() if m.name == name)
        return method

    def define_hidden(self, file: ClassFile, provenance: Provenance) -> JavaType:
        """Add a class that the compiler wrote. Stack traces leave its methods out."""
        assert file.name not in self._types
        self._types[file.name] = JavaType(self, file, provenance, hidden=True)
        return self._types[file.name]

    def expect(self, classes: Mapping[str, Provenance]) -> None:
        """Add classes without reading them yet. The same bytes must have been loaded before."""
        for name, provenance in classes.items():
            if name not in self._types:
                self._types[name] = UnreadType(self, name, provenance)
                self.defined[name] = provenance

    def unused_name(self, stem: str) -> str:
        names = (f"{stem}${number}" for number in range(1, len(self._types) + 2))
        return next(name for name in names if name not in self._types)

    def find_on_class_path(self, name: str) -> FoundClass | None:
        """Return the class file of an internal name, from the first source that has it."""
        if name not in self.class_files:
            for source in (*self._user, *self._provided):
                if (data := source.read(name)) is not None:
                    is_foreign = source.is_archive and source is not self._home
                    provenance = Provenance.LIBRARY if is_foreign else Provenance.USER
                    self.class_files[name] = FoundClass(data, provenance, source.label)
                    break
        return self.class_files.get(name)

    def contents(self, name: str) -> bytes:
        """Return all the bytes that decide what the class of a name is; none if it is missing."""
        if name.startswith("graalpy/") and (data := self._runtime_file(name)):
            return data
        if data := self._image.read(name):
            return data + (self._runtime_file(patch_name(name)) or b"")
        found = self.find_on_class_path(name)
        return found.provenance.name.encode() + found.data if found else b""

    def names_in(self, package: str) -> list[str]:
        """Return the names of the classes that the class path has in a package."""
        if package not in self.listed:
            self.listed[package] = [name for source in self._user for name in source.names(package)]
        return self.listed[package]

    def neighbours(self, type: JavaType) -> Iterator[JavaType]:
        """Yield the user's classes in a type's package, without those that cannot be loaded."""
        for name in self.names_in(type.package):
            try:
                yield self.lookup(name)
            except CompileError:
                continue

    def user_class_file(self, name: str) -> bytes | None:
        """Return the bytes of a class from the class path."""
        return found.data if (found := self.find_on_class_path(name)) else None

    def _array(self, descriptor: str) -> JavaType:
        kind_of(descriptor)
        component = self.type_of(descriptor[1:])
        interfaces = ["java/lang/Cloneable", "java/io/Serializable"]
        file = ClassFile(descriptor, _FINAL_CLASS, "java/lang/Object", interfaces)
        return JavaType(self, file, Provenance.JDK, component)

    def _load(self, name: str) -> JavaType:
        if not re.fullmatch(r"[^.;\[\\/]+(/[^.;\[\\/]+)*", name):
            raise CompileError(f"{name!r} is not a valid class name")
        self.asked[name] = None
        file, provenance = self.read(name)
        type = JavaType(self, file, provenance)
        if not type.is_system:
            _check_parents(type)
        self.defined[name] = provenance
        return type

    def read(self, name: str) -> tuple[ClassFile, Provenance]:
        """Parse the file of a class, patched if it is the JDK's, and tell whose it is."""
        if name.startswith("graalpy/") and (file := self._runtime_class(name)):
            return file, Provenance.RUNTIME
        if data := self._image.read(name):
            file = _parse(data, name, self._image.label)
            if patch := self.patch_for(name):
                apply_patch(file, patch)
            return file, Provenance.JDK
        if found := self.find_on_class_path(name):
            return _parse(found.data, name, found.label), found.provenance
        needed_by = self._loading[-2:-1]
        suffix = f", which {needed_by[0]} needs" if needed_by and needed_by[0][0] != "[" else ""
        raise MissingClassError(
            f"cannot find the class {name}{suffix}".replace("/", "."),
            hint=missing_class_hint(self._user),
        )

    def patch_for(self, name: str) -> ClassFile | None:
        """Return the patch that our runtime has for a class of the JDK."""
        return self._runtime_class(patch_name(name))

    def _runtime_file(self, name: str) -> bytes | None:
        return next(filter(None, (source.read(name) for source in self._runtime)), None)

    def _runtime_class(self, name: str) -> ClassFile | None:
        data = self._runtime_file(name)
        return read_class(data, name, rename_patches) if data else None


def _parse(data: bytes, name: str, label: str) -> ClassFile:
    origin = f"{name}.class in {label}"
    file = read_class(data, origin)
    if file.name != name:
        hint = "the class path must name the folder above the package's"
        raise CompileError(f"{origin} holds the class {file.name.replace('/', '.')}", hint=hint)
    if file.superclass is None and name != "java/lang/Object":
        raise CompileError(f"{origin} has no superclass")
    return file


def _check_parents(type: JavaType) -> None:
    if (parent := type.superclass) and (parent.is_interface or parent.flags & model.FINAL):
        what = "an interface" if parent.is_interface else "final"
        raise stale(f"{type} extends {parent}, which is {what}")
    for holder in parent.superclasses() if parent else ():
        for key in type.methods.keys() & holder.methods.keys():
            method, closed = holder.methods[key], model.FINAL | model.PRIVATE | model.STATIC
            if method.flags & closed == model.FINAL and type.methods[key].overrides(method):
                raise stale(f"{type} overrides {method}, which is final")
    for interface in type.interfaces:
        if not interface.is_interface:
            raise stale(f"{type} implements {interface}, which is not an interface")


def stale(reason: str) -> CompileError:
    return CompileError(reason, hint="recompile the classes together, for the JDK in use")
