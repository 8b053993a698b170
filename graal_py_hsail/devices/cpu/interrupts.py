"""Lets Ctrl-C end native code that would never return, without a poll in its loops.

While a launch lasts, a watchdog sends its thread a signal every so often. A kernel holds no lock
and owns no memory, so the native handler may safely take the GIL and run Python's own signal
handlers. If one of them raises, it jumps out of the kernel, and the call raises that exception.
The launch's other threads leave in the same way, once it is marked as cancelled.
"""

from __future__ import annotations

import ctypes
import os
import signal
import threading
import time
from functools import cache

from llvmlite import binding

from graal_py_hsail.devices.cpu.native import NativeLaunch, link
from graal_py_hsail.devices.llvm.disk_cache import cached
from graal_py_hsail.devices.llvm.processor import Processor

_SIGNAL = signal.SIGURG  # Ignored by default, and unused by Python and the JVM.
_PERIOD = 0.05  # Seconds.
_IDLE_PERIODS = 20  # After so many with no launch, the watchdog's thread ends.

# A thread's key holds its frame for exactly as long as the thread may be interrupted.
_SOURCE = f"""
%Frame = type {{ [128 x i64], ptr, ptr }}  ; A jmp_buf, Python's thread state, and the launch.
@key = internal global i64 0

define void @install() {{
  call i32 @pthread_key_create(ptr @key, ptr null)
  call ptr @signal(i32 {_SIGNAL:d}, ptr @handle)
  ret void
}}

define void @call(ptr %entry, ptr %launch, ptr %private, ptr %group, i64 %first, i64 %stop) {{
  %frame = alloca %Frame, align 16
  %state.at = getelementptr %Frame, ptr %frame, i32 0, i32 1
  %launch.at = getelementptr %Frame, ptr %frame, i32 0, i32 2
  %key = load i64, ptr @key
  %state = call ptr @PyEval_SaveThread()
  store ptr %state, ptr %state.at
  store ptr %launch, ptr %launch.at
  %status = call i32 @_setjmp(ptr %frame) returns_twice
  %jumped = icmp ne i32 %status, 0
  br i1 %jumped, label %interrupted, label %run
run:
  call i32 @pthread_setspecific(i64 %key, ptr %frame)
  call void %entry(ptr %launch, ptr %private, ptr %group, i64 %first, i64 %stop)
  call i32 @pthread_setspecific(i64 %key, ptr null)
  br label %done
interrupted:
  call i32 @sigrelse(i32 {_SIGNAL:d})
  br label %done
done:
  %saved = load volatile ptr, ptr %state.at
  call void @PyEval_RestoreThread(ptr %saved)
  ret void
}}

define internal void @handle(i32 %signal) {{
  %key = load i64, ptr @key
  %frame = call ptr @pthread_getspecific(i64 %key)
  %outside = icmp eq ptr %frame, null
  br i1 %outside, label %done, label %ask
ask:
  call i32 @pthread_setspecific(i64 %key, ptr null)
  %state.at = getelementptr %Frame, ptr %frame, i32 0, i32 1
  %state = load ptr, ptr %state.at
  call void @PyEval_RestoreThread(ptr %state)
  %raised = call i32 @PyErr_CheckSignals()
  call ptr @PyEval_SaveThread()
  %launch.at = getelementptr %Frame, ptr %frame, i32 0, i32 2
  %launch = load ptr, ptr %launch.at
  %cancelled.at = getelementptr i8, ptr %launch, i64 {NativeLaunch.cancelled.offset}
  %cancelled = load volatile i32, ptr %cancelled.at
  %either = or i32 %raised, %cancelled
  %leaves = icmp ne i32 %either, 0
  br i1 %leaves, label %leave, label %resume
leave:
  call void @_longjmp(ptr %frame, i32 1)
  unreachable
resume:
  call i32 @pthread_setspecific(i64 %key, ptr %frame)
  br label %done
done:
  ret void
}}

declare i32 @pthread_key_create(ptr, ptr)
declare ptr @pthread_getspecific(i64)
declare i32 @pthread_setspecific(i64, ptr)
declare ptr @signal(i32, ptr)
declare i32 @sigrelse(i32)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare i32 @PyErr_CheckSignals()
"""

_POINTER, _U64 = ctypes.c_void_p, ctypes.c_uint64
# Of Python's own kind of function, whose exception ctypes passes on.
_Call = ctypes.PYFUNCTYPE(
    None, _POINTER, ctypes.POINTER(NativeLaunch), _POINTER, _POINTER, _U64, _U64
)


_INSTALLING = threading.Lock()


def watchdog() -> Watchdog:
    """Return the process's one watchdog. The first call installs its signal handler."""
    with _INSTALLING:
        return _install()


@cache
def _install() -> Watchdog:
    host = Processor.host()

    def assemble() -> bytes:
        module = binding.parse_assembly(_SOURCE, binding.create_context())
        return bytes(host.machine().emit_object(module))

    return Watchdog(cached("watchdog", assemble, host))


class Watchdog:
    """Runs native code so that a signal can end it. It is made from the object code above."""

    def __init__(self, image: bytes) -> None:
        self._library = link(image, "install", "call")
        ctypes.CFUNCTYPE(None)(self._library["install"])()
        self._call = _Call(self._library["call"])
        self._forget_threads()
        os.register_at_fork(after_in_child=self._forget_threads)

    def _forget_threads(self) -> None:
        self._running: dict[int, NativeLaunch] = {}
        self._patience = 0  # The periods that the thread has left; 0 if there is no thread.
        self._waking = threading.Lock()

    def run(
        self, entry: int, launch: NativeLaunch, memory: tuple[object, object], first: int, stop: int
    ) -> None:
        """Call one of a kernel's entries, with the thread's private and group memory."""
        thread, (private, group) = threading.get_ident(), memory
        try:
            self._running[thread] = launch
            if self._patience < _IDLE_PERIODS:
                self._wake()
            self._call(entry, launch, private, group, first, stop)
        finally:
            self._running.pop(thread, None)

    def _wake(self) -> None:
        with self._waking:
            if not self._patience:
                threading.Thread(target=self._watch, name="graal-py watchdog", daemon=True).start()
            self._patience = _IDLE_PERIODS

    def _signal_launches(self) -> None:
        # Python handles signals on the main thread alone. Like the workers, it never exits.
        for thread, launch in self._running.copy().items():
            if launch.cancelled or thread == threading.main_thread().ident:
                signal.pthread_kill(thread, _SIGNAL)

    def _watch(self) -> None:
        while True:
            time.sleep(_PERIOD)
            self._signal_launches()
            with self._waking:
                self._patience -= 1  # First, so that a launch which starts now sees it.
                self._patience += bool(self._running)
                if self._patience <= 0:
                    self._patience = 0
                    return
