"""Says which of the JDK's methods a kernel has its own code for, and which it leaves to the JVM."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from graal_py.classfile.model import SYNCHRONIZED, Bytecode, ClassRef, Dynamic, Number
from graal_py.graph.node import Node
from graal_py.java.arguments import MethodCopy
from graal_py.java.bootstraps import BOOTSTRAPS
from graal_py.meta.kinds import INT, LONG, OBJECT
from graal_py.meta.types import JavaField, JavaMethod, JavaType, Provenance
from graal_py.nodes.builder import Builder
from graal_py.nodes.convert import ReinterpretNode
from graal_py.nodes.memory import MembarNode
from graal_py.nodes.values import WorkItemIdNode, constant
from graal_py.replacements.standard import standard_substitutions
from graal_py.replacements.unsupported import THREAD_LOCAL, needs_host
from graal_py_hotspot_hsail.jvm.inplace.classes import NATIVES
from graal_py_hotspot_hsail.jvm.inplace.cloning import CLONING
from graal_py_hotspot_hsail.jvm.inplace.constants import LiveConstants
from graal_py_hotspot_hsail.jvm.inplace.nodes import AddressOfNode
from graal_py_hotspot_hsail.jvm.inplace.shortcuts import (
    LOCALS,
    no_session,
    thread_local_value,
    unlocked_if_own,
    up_to_locks,
)
from graal_py_hotspot_hsail.jvm.inplace.workspace import Workspace
from graal_py_hotspot_hsail.jvm.shortcuts import (
    SCOPED_ACCESS,
    SEGMENT,
    SEGMENTS,
    ShortcutSubstitutions,
    ShortcutWriter,
)

_UNSAFE = "jdk/internal/misc/Unsafe"
_IMAGE = "java/awt/image/BufferedImage"
_LOCAL_RANDOM = "java/util/concurrent/ThreadLocalRandom"

# Each has a method of Natives in its place, which takes the receiver as its first argument.
_REPLACED = {
    "graalpy/streams/Sources.elementsOf": "elementsOf",
    "java/lang/Class.isArray": "isArray",
    "java/lang/Class.isInstance": "isInstance",
    "java/lang/Object.clone": "copyOf",
    "java/lang/Object.hashCode": "identityHashCode",
    "java/lang/System.arraycopy": "arraycopy",
    "java/lang/System.identityHashCode": "identityHashCode",
    "java/lang/ref/Reference.reachabilityFence": "keepAlive",
    "java/lang/reflect/Array.getLength": "getLength",
    "java/util/concurrent/atomic/LongAdder.add": "addToAdder",
    f"{_LOCAL_RANDOM}.nextSeed": "nextSeed",
    f"{_UNSAFE}.compareAndSetInt": "compareAndSetInt",
    f"{_UNSAFE}.compareAndSetLong": "compareAndSetLong",
}
# A store of a reference needs the collector's barriers, and so does a load of a weak one.
_NEEDS_BARRIERS = re.compile(
    rf"{_UNSAFE}\.(put|getAndSet|compareAndExchange)Reference|java/lang/ref/"
)
_TOO_LARGE = re.compile(r"java/lang/(Float|Double)\.to(Hex)?String|java/lang/String\.format")

# HotSpot must see these on a thread's stack when it closes an arena, or they need method handles.
_SCOPED = re.compile(rf"{SCOPED_ACCESS}\.|{SEGMENT}\.[gs]et(AtIndex)?$")


class InPlaceSubstitutions(ShortcutSubstitutions):
    """Refuses only what the user's own code asks of the host. For the rest, a kernel stops.

    A method that is left to the JVM is redirected to a copy without code.
    """

    def __init__(self, constants: LiveConstants, workspace: Workspace) -> None:
        super().__init__(is_copy=False)
        self._constants = constants
        standard = standard_substitutions(constants).plugins
        self.plugins |= {key: p for key, p in standard.items() if not _NEEDS_BARRIERS.match(key)}
        self.plugins[f"{_UNSAFE}.storeStoreFence"] = lambda b, unsafe: MembarNode()
        self.plugins[f"{NATIVES}.needsKeeping"] = _needs_keeping
        self.plugins["java/lang/Thread.onSpinWait"] = lambda b: constant(INT, 0)
        self.plugins |= CLONING
        live = "graalpy/vm/live/LiveLayout"
        for name, value in workspace.layout.items():
            self.plugins[f"{live}.{name}"] = partial(_integer, value)
        self.plugins[f"{live}.addressOf"] = lambda b, value: AddressOfNode(value)
        self.plugins[f"{live}.objectAt"] = lambda b, address: ReinterpretNode(address, OBJECT)
        self.plugins[f"{live}.fixed"] = partial(_fixed_word, workspace)
        self.plugins[f"{live}.indexInBatch"] = lambda b: WorkItemIdNode()
        self.plugins[f"{_LOCAL_RANDOM}.current"] = lambda b: constants.local_random()
        for user in (NATIVES, SEGMENTS, LOCALS):
            self.plugins[f"{user}.thread"] = lambda b: workspace.slot(OBJECT, "thread", 0)
        self.recipes[r"java/lang/ThreadLocal\.get\(\)"] = thread_local_value
        self.recipes[r"java/util/Random\.nextGaussian\(\)"] = unlocked_if_own
        if not constants.has_segments():
            self.recipes[r"java/nio/Buffer\.(scope|session)\("] = no_session

    def stand_in(self, method: JavaMethod) -> JavaMethod:
        if routine := _REPLACED.get(f"{method.holder.name}.{method.name}"):
            return method.holder.meta.routine(f"{NATIVES}.{routine}")
        if self.plugin(method) or not _needs_jvm(method):
            return method
        shortened = None if _is_host_code(method) else up_to_locks(method)
        return shortened or _without_code(method)

    def fallback(self, method: JavaMethod) -> JavaMethod:
        """Compile the JDK's conversions of pixels only for an image that is known to need them."""
        is_spare = method.holder.name == _IMAGE and not self._constants.has_rare_images()
        return _without_code(method) if is_spare or _needs_jvm(method) else method

    def check_old_sessions(self, w: ShortcutWriter, sessions: list[int]) -> None:
        """Leave the access to the JVM, since closing an arena would not wait for a slice."""
        for index in sessions:
            w.load(index).jump("ifnull", index)
            w.original().leave().label(index)

    def reject_segment_access(self, w: ShortcutWriter, load_arguments: Callable[[], None]) -> None:
        w.original().emit("aconst_null").emit("athrow")

    def check_method(self, method: JavaMethod) -> None:
        if method.is_abstract:
            super().check_method(method)

    def check_field(self, field: JavaField) -> None:
        """Allow any field, since all of them are the JVM's own."""

    def check_class(self, type: JavaType, member: str, user: JavaType) -> None:
        if user.provenance is Provenance.USER and not re.match(THREAD_LOCAL, f"{type.name}."):
            super().check_class(type, member, user)


def _without_code(method: JavaMethod) -> JavaMethod:
    copy = MethodCopy(method)
    copy.code = None
    return copy


def _needs_jvm(method: JavaMethod) -> bool:
    """Tell whether a library's method does what only the JVM can, and so must run there."""
    holder = method.holder
    if holder.provenance is Provenance.USER or holder.hidden or method.code is None:
        return False
    takes_lock = any(each.mnemonic == "monitorenter" for each in method.code.instructions)
    return takes_lock or _is_host_code(method)


def _is_host_code(method: JavaMethod) -> bool:
    """Tell whether a method needs the JVM for more than a `synchronized` statement."""
    assert method.code is not None
    holder, key = method.holder, f"{method.holder.name}.{method.name}"
    if holder.is_system and (needs_host(holder.name, method.name, False) or _TOO_LARGE.match(key)):
        return True
    if _SCOPED.match(key) or (_NEEDS_BARRIERS.match(key) and holder.name != _UNSAFE):
        return True
    return bool(method.flags & SYNCHRONIZED) or any(map(_is_for_jvm, method.code.instructions))


def _is_for_jvm(instruction: Bytecode) -> bool:
    match instruction.mnemonic, instruction.operand:
        case "ldc", value:
            return not isinstance(value, Number | str | ClassRef)
        case "invokedynamic", Dynamic(bootstrap):
            return bootstrap.owner not in BOOTSTRAPS
        case "invokevirtual", callee:
            return bool(callee.owner == "java/lang/invoke/MethodHandle")
    return False


def _needs_keeping(b: Builder, value: Node) -> Node:
    """Tell whether a fence matters. A buffer's single access has its own (see `native_memory`)."""
    caller = b.position and b.position.caller
    return constant(INT, not (caller and "InlineAll" in caller.method.markers))


def _integer(value: int, b: Builder) -> Node:
    return constant(INT, value)


def _fixed_word(workspace: Workspace, b: Builder, offset: Node) -> Node:
    (word,) = (w for w, at in workspace.layout.items() if w.isupper() and at == offset.stamp.low)
    return workspace.fixed(word, LONG)
