"""Initialises classes (JVMS 5.5) at compile time, and so before any launch."""

from __future__ import annotations

from graal_py.classfile import model
from graal_py.errors import CompileError
from graal_py.interpreter.hazards import OrderHazards
from graal_py.interpreter.interpreter import Interpreter, TrapError
from graal_py.interpreter.thrown import Thrown, frames_of
from graal_py.interpreter.translation import FieldAccess
from graal_py.java.context import HeapContext
from graal_py.meta.heap import NULL
from graal_py.meta.kinds import OBJECT
from graal_py.meta.types import JavaField, JavaMethod, JavaType

_Results = dict[tuple[JavaMethod, tuple[int, ...]], int | None]
Progress = tuple[dict[JavaType, CompileError | None], bool, CompileError | None, _Results]

MAX_NESTING = 64  # Each level takes a few of Python's frames.


class ClassInitializer:
    """Runs each class's initialiser once, and remembers how it ended.

    The JDK's initialisers only set their own statics, so they wait until those are wanted.
    """

    def __init__(self, context: HeapContext) -> None:
        self.interpreter = Interpreter(context, self.initialize, self._note_access)
        self._heap = context.heap
        self._outcomes: dict[JavaType, CompileError | None] = {}
        self._running: list[JavaType] = []
        self.hazards = OrderHazards()
        self._is_early = False  # Whether a JVM might run the current initialiser later, or never.
        self._reads_statics = False
        self._unfinished: CompileError | None = None
        self._results: _Results = {}

    def progress(self) -> Progress:
        return self._outcomes, self._reads_statics, self._unfinished, self._results

    def resume(self, progress: Progress) -> None:
        """Go on from where another initializer got to, with a copy of its heap."""
        self._outcomes, self._reads_statics, self._unfinished, self._results = progress

    def prepare(self, type: JavaType, for_statics: bool) -> str | None:
        self._is_early = True
        try:
            self.use_statics(type) if for_statics else self.use_class(type)
        finally:
            self._is_early = False
        return None

    def is_constant(self, field: JavaField) -> bool:
        return True

    def note_store(self, field: JavaField) -> None:
        self.hazards.kernel_sets(field)

    def evaluate(self, method: JavaMethod, arguments: tuple[int, ...], may_run: bool) -> int | None:
        """Run a method once, so that every compilation refers to the same objects."""
        if (key := (method, arguments)) not in self._results and may_run:
            try:
                self._results[key] = self._call(method, arguments)
            except (Thrown, CompileError):
                self._results[key] = None
        return self._results.get(key)

    def _call(self, method: JavaMethod, arguments: tuple[int, ...]) -> int:
        if method.name != "<init>":
            return self.interpreter.call(method, *arguments)
        self.interpreter.call(method, new := self._heap.new_instance(method.holder), *arguments)
        self._heap.pin()
        return new

    def _note_access(self, access: FieldAccess) -> None:
        if self._is_early and access.field.holder not in self._running:
            self.hazards.initializer_accesses(self._running[-1], access)

    def use_class(self, type: JavaType) -> None:
        """Initialise a user's class whose statics may not be needed.

        An initialiser that needs the host does not matter to a kernel that has no statics.
        """
        try:
            if not type.is_system:
                self.initialize(type)
        except TrapError as error:
            if self._reads_statics:
                raise
            self._unfinished = error

    def use_statics(self, type: JavaType) -> None:
        if not type.is_system:
            self._reads_statics = True
            if self._unfinished:
                raise self._unfinished
        self.initialize(type)

    def initialize(self, type: JavaType) -> None:
        if type not in self._outcomes:
            self._outcomes[type] = None  # A use from within the initialiser goes ahead.
            self._running.append(type)
            try:
                if len(self._running) > MAX_NESTING:
                    reason = f"class initialisers nest more than {MAX_NESTING} deep, at {type}"
                    raise CompileError(reason, hint="use the innermost classes first")
                self._run(type)
            except CompileError as error:
                self._outcomes[type] = error
            except BaseException:  # Such as Ctrl-C. Its statics must not pass for complete.
                reason = f"the initialiser of {type} was interrupted"
                self._outcomes[type] = CompileError(reason, hint="compile the kernel again")
                raise
            finally:
                self._running.pop()
        if failure := self._outcomes[type]:
            raise failure

    @property
    def initialized(self) -> list[JavaType]:
        return [type for type, failure in self._outcomes.items() if failure is None]

    def is_initialized(self, type: JavaType) -> bool:
        return type in self._outcomes

    def enum_constants(self, type: JavaType) -> int:
        """Return the array of an enum's constants, which the JDK would find by reflection."""
        self.initialize(type)
        values = type.methods.get(("values", f"()[{type.descriptor}"))
        return self.interpreter.call(values) if values else NULL

    def _run(self, type: JavaType) -> None:
        heap = self._heap
        for field in type.fields:
            match None if field.is_final else field.constant:  # The parser folds the final ones.
                case model.Number(_, value):
                    heap.write(field.kind, heap.static_offset(field), value)
                case str(text):
                    heap.write(OBJECT, heap.static_offset(field), heap.intern(text))
        for parent in type.initialized_before():
            if not parent.is_system:
                self.initialize(parent)
        try:
            if type.initializer:
                self.interpreter.call(type.initializer)
            if type.is_enum:
                self._note_enum_constants(type)
        except Thrown as thrown:
            name = self._heap.type_of(thrown.exception).binary_name
            message = self.interpreter.message_of(thrown.exception)
            reason = f"the initialiser of {type} throws {name}" + (
                f": {message}" if message else ""
            )
            hint = "class initialisers run when the kernel is compiled, even on paths never taken"
            raise CompileError(reason, frames_of(thrown.sites), hint) from None
        except CompileError as error:
            if error in self._outcomes.values():  # Another class's, which names that class.
                raise
            reason = f"cannot run the initialiser of {type}: {error.reason}"
            raise error.__class__(reason, error.stack_trace, error.hint) from None

    def _note_enum_constants(self, type: JavaType) -> None:
        """Put an enum's constants in its mirror, where a device can read them."""
        if field := type.meta.lookup("java/lang/Class").find_field("enumConstants"):
            offset = self._heap.hub(type) + self._heap.field_offset(field)
            self._heap.write(OBJECT, offset, self.enum_constants(type))
