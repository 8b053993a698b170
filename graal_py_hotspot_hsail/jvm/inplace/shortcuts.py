"""Has the shortcuts that only a kernel in place can take, since they fall back on the JVM."""

from __future__ import annotations

from graal_py.classfile.model import SYNCHRONIZED, Bytecode, Code
from graal_py.java.blocks import map_blocks
from graal_py.meta.types import JavaMethod
from graal_py_hotspot_hsail.jvm.shortcuts import Shortcut, ShortcutWriter

LOCALS = "graalpy/jdk/Locals"

_EFFECTS = ("put", "invoke", "monitor")


def thread_local_value(w: ShortcutWriter) -> Shortcut:
    """Look in the thread's table, and leave it to the JVM to make the first value."""
    w.load(0).routine(f"{LOCALS}.find").emit("dup").jump("ifnull", "missing").leave()
    w.label("missing").emit("pop")
    return w.original().leave().shortcut()


def no_session(w: ShortcutWriter) -> Shortcut:
    return w.emit("aconst_null").leave().shortcut()


def unlocked_if_own(w: ShortcutWriter) -> Shortcut | None:
    """Skip a synchronized method's lock if the receiver is new, and so the work-item's own.

    The method must not publish its receiver.
    """
    body = w.method.code
    if body is None or body.handlers or not w.method.flags & SYNCHRONIZED:
        return None
    w.load(0).routine("graalpy/vm/live/Stops.isScratch").jump("ifne", "own")
    test = w.original().leave().label("own").shortcut().code
    assert test is not None
    start = len(test.instructions)
    moved = [
        each._replace(bci=start + each.bci, targets=tuple(start + to for to in each.targets))
        for each in body.instructions
    ]
    lines = [(start + bci, line) for bci, line in body.lines]
    shortcut = Shortcut(w.method, Code([*test.instructions, *moved], lines=lines), "InlineAll")
    shortcut.flags &= ~SYNCHRONIZED
    return shortcut


def up_to_locks(method: JavaMethod) -> Shortcut | None:
    """Return a method that starts again on the JVM where it would take a lock, if it safely can.

    That keeps the usual path of a lazy initialisation, which only reads, in the kernel.
    """
    assert method.code is not None
    w, locks = ShortcutWriter(method), _locks_after_reads(method)
    if not locks:
        return None
    restart = w.original().leave().shortcut().code
    assert restart is not None
    instructions = list(method.code.instructions)
    for lock in locks:  # Each gets a copy, since their stacks may differ.
        start = instructions[-1].bci + 1
        instructions[instructions.index(lock)] = Bytecode(lock.bci, "goto", None, (start,))
        instructions += [each._replace(bci=start + each.bci) for each in restart.instructions]
    end = method.code.instructions[-1].bci + 1
    handlers = [handler._replace(end=min(handler.end, end)) for handler in method.code.handlers]
    return Shortcut(method, Code(instructions, handlers, method.code.lines))


def _locks_after_reads(method: JavaMethod) -> list[Bytecode]:
    """Return the outermost locks of a method, or none if an effect may come before one."""
    assert method.code is not None
    parameters = ShortcutWriter(method).slot(len(method.parameters))
    pending, locks = [(map_blocks(method.code), False)], {}
    seen = set(pending)
    for block, is_dirty in pending:
        following = [handler for _, handler in block.handlers]
        for instruction in block.instructions:
            if instruction.mnemonic == "monitorenter":
                if is_dirty:
                    return []
                locks[instruction.bci] = instruction
                break
            is_dirty = is_dirty or _prevents_restart(instruction, parameters)
        else:
            following += block.targets
        pending += [(each, is_dirty) for each in following if (each, is_dirty) not in seen]
        seen.update(pending)
    return list(locks.values())


def _prevents_restart(instruction: Bytecode, parameters: int) -> bool:
    """Tell whether an instruction may have an effect, or sets one of so many slots."""
    mnemonic, operand = instruction.mnemonic, instruction.operand
    if mnemonic == "iinc":
        return bool(operand[0] < parameters)
    if mnemonic[1:] == "store":
        return bool(operand < parameters)
    return mnemonic[1:] == "astore" or mnemonic.startswith(_EFFECTS)
