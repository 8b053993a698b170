"""Writes the native code that runs one slice of a launch, during which no object moves.

It takes a weak JNI handle of the workspace's roots, an `Object[]`, and the base of compressed oops.
It stores the address of each root in the workspace, and then runs batches of work-items until one
stops, HotSpot asks for a safepoint, or none is left. graal_py.inplace.Workspace is its caller.
"""

from __future__ import annotations

import ctypes
from string import Template

from graal_py_hsail.devices.cpu.native import RUN_RANGE, NativeLaunch

SLICE = "graal_py_slice"
_NATIVE = "Java_graal_1py_inplace_SharedLibrary"
JNI_EXPORTS = (f"{_NATIVE}_callWithoutCollections", f"{_NATIVE}_weakHandle")
EXPORTS = (SLICE, *JNI_EXPORTS)

# A name in capitals stands for the offset of a word in the workspace.
_SLICE = Template("""
declare void @$run_range(ptr, ptr, ptr, i64, i64)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i64 @llvm.smin.i64(i64, i64)

define internal ptr @at(ptr %base, i64 %offset) alwaysinline {
  %address = getelementptr i8, ptr %base, i64 %offset
  ret ptr %address
}

define internal i64 @get(ptr %base, i64 %offset) alwaysinline {
  %address = call ptr @at(ptr %base, i64 %offset)
  %word = load i64, ptr %address
  ret i64 %word
}

define internal void @put(ptr %base, i64 %offset, i64 %word) alwaysinline {
  %address = call ptr @at(ptr %base, i64 %offset)
  store i64 %word, ptr %address
  ret void
}

; Returns the address of a root, or 0 for null.
define internal i64 @root(ptr %roots, i64 %index, i64 %base) alwaysinline {
  %element = getelementptr $reference, ptr %roots, i64 %index
  %oop = load $reference, ptr %element
  %wide = $widen $reference %oop to i64
  %offset = shl i64 %wide, $oopShift
  %address = add i64 %offset, %base
  %is_null = icmp eq i64 %wide, 0
  %result = select i1 %is_null, i64 0, i64 %address
  ret i64 %result
}

; Clears what has been used of an area, whose top may have run over its end.
define internal void @free(ptr %space, i64 %start_word, i64 %top_word) alwaysinline {
  %start = call i64 @get(ptr %space, i64 %start_word)
  %top = call i64 @get(ptr %space, i64 %top_word)
  %is_used = icmp ne i64 %start, %top
  br i1 %is_used, label %clear, label %done
clear:
  %size = call i64 @get(ptr %space, i64 $SIZE)
  %end = call i64 @llvm.smin.i64(i64 %top, i64 %size)
  %used = sub i64 %end, %start
  %area = call ptr @at(ptr %space, i64 %start)
  call void @llvm.memset.p0.i64(ptr %area, i8 0, i64 %used, i1 false)
  call void @put(ptr %space, i64 %top_word, i64 %start)
  br label %done
done:
  ret void
}

define void @$slice(ptr %handle, i64 %base) nounwind {
entry:
  %launch = alloca [$launch_size x i8], align 8
  %kernargs = alloca i64
  %array = load ptr, ptr %handle
  %roots = call ptr @at(ptr %array, i64 $referencesOffset)
  %words = call i64 @root(ptr %roots, i64 0, i64 %base)
  %address = add i64 %words, $wordsOffset
  %space = inttoptr i64 %address to ptr
  %stack = ptrtoint ptr %launch to i64
  %limit = call i64 @get(ptr %space, i64 $STACK_LIMIT)
  %has_stack = icmp ugt i64 %stack, %limit
  br i1 %has_stack, label %check_age, label %no_stack
no_stack:
  call void @put(ptr %space, i64 $STATUS, i64 $noStack)
  ret void
check_age:
  %counter_address = call i64 @get(ptr %space, i64 $COLLECTIONS)
  %must_be_young = icmp ne i64 %counter_address, 0
  br i1 %must_be_young, label %compare_age, label %begin
compare_age:
  %counter = inttoptr i64 %counter_address to ptr
  %collections = load volatile i32, ptr %counter
  %birth_word = call ptr @at(ptr %space, i64 $BIRTH)
  %birth = load i32, ptr %birth_word
  %is_young = icmp eq i32 %collections, %birth
  br i1 %is_young, label %begin, label %too_old
too_old:
  call void @put(ptr %space, i64 $STATUS, i64 $tooOld)
  ret void

begin:
  call void @put(ptr %space, i64 $STATUS, i64 0)
  br label %next_root
next_root:
  %index = phi i64 [ 1, %begin ], [ %following, %root_done ]
  %object = call i64 @root(ptr %roots, i64 %index, i64 %base)
  %is_null = icmp eq i64 %object, 0
  br i1 %is_null, label %root_done, label %store_root
store_root:
  %word = mul i64 %index, 8
  %rooted = call ptr @at(ptr %space, i64 $ROOTED)
  call void @put(ptr %rooted, i64 %word, i64 %object)
  br label %root_done
root_done:
  %following = add i64 %index, 1
  %has_more_roots = icmp ult i64 %following, $roots
  br i1 %has_more_roots, label %next_root, label %prepare

prepare:
  store i64 %address, ptr %kernargs
  call void @llvm.memset.p0.i64(ptr %launch, i8 0, i64 $launch_size, i1 false)
  %kernargs_field = call ptr @at(ptr %launch, i64 $kernargs)
  store ptr %kernargs, ptr %kernargs_field
  %grid_field = call ptr @at(ptr %launch, i64 $grid_size)
  store i32 $batch, ptr %grid_field
  %group_field = call ptr @at(ptr %launch, i64 $workgroup_size)
  store i32 $batch, ptr %group_field
  %depth_field = call ptr @at(ptr %launch, i64 $call_depth)
  store i32 $depth, ptr %depth_field
  %private_start = call i64 @get(ptr %space, i64 $PRIVATE)
  %unaligned = add i64 %address, %private_start
  %aligned = and i64 %unaligned, -$privateAlignment
  %private = inttoptr i64 %aligned to ptr
  %log = call i64 @get(ptr %space, i64 $LOG)
  %end = call i64 @get(ptr %space, i64 $END)
  %poll_address = call i64 @get(ptr %space, i64 $POLL)
  %poll = inttoptr i64 %poll_address to ptr
  call void @put(ptr %space, i64 $LOG_TOP, i64 %log)
  call void @put(ptr %space, i64 $OUT_COUNT, i64 0)
  br label %batch

batch:
  call void @free(ptr %space, i64 $SCRATCH, i64 $TOP)
  call void @free(ptr %space, i64 $ARRAYS, i64 $ARRAY_TOP)
  call void @put(ptr %space, i64 $DEPTH_LEFT, i64 $recursion)
  %first = call i64 @get(ptr %space, i64 $FIRST)
  %left = sub i64 %end, %first
  %count = call i64 @llvm.smin.i64(i64 %left, i64 $batch)
  call void @$run_range(ptr %launch, ptr %private, ptr null, i64 0, i64 %count)
  %next = add i64 %first, %count
  call void @put(ptr %space, i64 $FIRST, i64 %next)
  %log_top = call i64 @get(ptr %space, i64 $LOG_TOP)
  %has_stopped = icmp ne i64 %log_top, %log
  br i1 %has_stopped, label %export, label %go_on
go_on:
  %polled = load volatile i64, ptr %poll
  %is_interrupted = trunc i64 %polled to i1
  %is_last = icmp eq i64 %next, %end
  %is_over = or i1 %is_interrupted, %is_last
  br i1 %is_over, label %over, label %batch

export:
  %flags = call ptr @at(ptr %space, i64 $STOPPED)
  call void @llvm.memset.p0.i64(ptr %flags, i8 0, i64 $batch, i1 false)
  call void @put(ptr %space, i64 $SERVICE, i64 1)
  call void @$run_range(ptr %launch, ptr %private, ptr null, i64 0, i64 1)
  br label %over
over:
  ret void
}
""")

# The numbers are places in JNI's table of functions.
JNI_METHODS = f"""
define internal ptr @jni(ptr %env, i64 %number) alwaysinline {{
  %table = load ptr, ptr %env
  %entry = getelementptr ptr, ptr %table, i64 %number
  %function = load ptr, ptr %entry
  ret ptr %function
}}

define void @{JNI_EXPORTS[0]}(ptr %env, ptr %cls, ptr %array, ptr %slice, ptr %handle, i64 %base) {{
  %GetPrimitiveArrayCritical = call ptr @jni(ptr %env, i64 222)
  %elements = call ptr %GetPrimitiveArrayCritical(ptr %env, ptr %array, ptr null)
  call void %slice(ptr %handle, i64 %base)
  %ReleasePrimitiveArrayCritical = call ptr @jni(ptr %env, i64 223)
  call void %ReleasePrimitiveArrayCritical(ptr %env, ptr %array, ptr %elements, i32 0)
  ret void
}}

define ptr @{JNI_EXPORTS[1]}(ptr %env, ptr %class, ptr %object) {{
  %NewWeakGlobalRef = call ptr @jni(ptr %env, i64 226)
  %handle = call ptr %NewWeakGlobalRef(ptr %env, ptr %object)
  ret ptr %handle
}}
"""


def driver_text(layout: dict[str, int], slots: int, batch: int, recursion: int, depth: int) -> str:
    """Return the LLVM IR of the driver for one kernel, with the JNI methods that call it."""
    is_compressed = layout["referenceSize"] < ctypes.sizeof(ctypes.c_void_p)
    fields = {name: getattr(NativeLaunch, name).offset for name, *_ in NativeLaunch._fields_}
    return JNI_METHODS + _SLICE.substitute(
        layout | fields,
        slice=SLICE,
        run_range=RUN_RANGE,
        launch_size=ctypes.sizeof(NativeLaunch),
        reference="i32" if is_compressed else "i64",
        widen="zext" if is_compressed else "bitcast",
        roots=(layout["SLOTS"] - layout["ROOTED"]) // 8 + slots,
        batch=batch,
        recursion=recursion,
        depth=depth,
    )
