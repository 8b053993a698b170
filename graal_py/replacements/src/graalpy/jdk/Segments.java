// Reads and writes the values in a MemorySegment, for which the JDK goes through a VarHandle.
package graalpy.jdk;

import graalpy.api.OutOfLine;
import graalpy.api.Unchecked;
import graalpy.api.Unsupported;
import graalpy.vm.data.Access;
import java.nio.ByteOrder;

/** Serves JDK 22 and later. A position is an offset in bytes, or the index of a value of {@code size} bytes. */
final class Segments {
    private Segments() {}

    /** Tells whether the bounds, the alignment and the segment's mode allow an access. */
    @Unchecked
    static boolean permits(Target_jdk_internal_foreign_AbstractMemorySegmentImpl segment, Object layout,
            long position, boolean isIndex, int size, boolean writes) {
        if (layout == null) {
            return false;
        }
        long alignment = ((Target_jdk_internal_foreign_layout_AbstractLayout) layout).byteAlignment;
        long offset = offsetOf(position, isIndex, size);
        long place = startOf(segment) + offset | alignmentOf(baseOf(segment));
        return offset >= 0 & offset <= segment.length - size & !(writes & segment.readOnly)
                & (place & alignment - 1) == 0 & (!isIndex | alignment <= size);
    }

    /** Throws for an access that is not permitted, where no JVM can be asked to. */
    @OutOfLine
    static Error reject(Target_jdk_internal_foreign_AbstractMemorySegmentImpl segment, Object layout,
            long position, boolean isIndex, int size, boolean writes) {
        if (!isIndex || ((Target_jdk_internal_foreign_layout_AbstractLayout) layout).byteAlignment <= size) {
            segment.checkAccess(offsetOf(position, isIndex, size), size, !writes);
        }
        throw Unsupported.trap("an access to a memory segment is misaligned", "use one of the UNALIGNED layouts");
    }

    @Unchecked
    static long get(Target_jdk_internal_foreign_AbstractMemorySegmentImpl segment, Object layout,
            long position, boolean isIndex, int size) {
        check(segment.scope);
        return Access.get(baseOf(segment), startOf(segment) + offsetOf(position, isIndex, size), isBigEndian(layout), size);
    }

    @Unchecked
    static void put(Target_jdk_internal_foreign_AbstractMemorySegmentImpl segment, Object layout,
            long position, boolean isIndex, int size, long bits) {
        check(segment.scope);
        Access.put(baseOf(segment), startOf(segment) + offsetOf(position, isIndex, size), bits, isBigEndian(layout), size);
    }

    /** Throws unless the work-item may use the memory of a session. A buffer may have none. */
    @Unchecked
    static void check(Target_jdk_internal_foreign_MemorySessionImpl session) {
        if (session != null) {
            if (session.owner != null & session.owner != thread()) {
                throw Target_jdk_internal_foreign_MemorySessionImpl.wrongThread();
            }
            if (session.state < 0) {
                throw Target_jdk_internal_foreign_MemorySessionImpl.alreadyClosed();
            }
        }
    }

    /** Returns the JVM's thread that runs the work-item, or null if none does. */
    private static native Thread thread();

    private static long offsetOf(long position, boolean isIndex, int size) {
        return isIndex ? position * size : position;
    }

    @Unchecked
    private static boolean isNative(Object segment) {
        return segment.getClass() == Target_jdk_internal_foreign_NativeMemorySegmentImpl.class
                | segment.getClass() == Target_jdk_internal_foreign_MappedMemorySegmentImpl.class;
    }

    @Unchecked
    private static Object baseOf(Object segment) {
        return isNative(segment) ? null : ((Target_jdk_internal_foreign_HeapMemorySegmentImpl) segment).base;
    }

    @Unchecked
    private static long startOf(Object segment) {
        return isNative(segment)
                ? ((Target_jdk_internal_foreign_NativeMemorySegmentImpl) segment).min
                : ((Target_jdk_internal_foreign_HeapMemorySegmentImpl) segment).offset;
    }

    /** Returns the greatest alignment that an array promises, which is that of its elements. */
    private static int alignmentOf(Object array) {
        return array == null ? 0
                : array instanceof byte[] ? Byte.BYTES
                : array instanceof short[] | array instanceof char[] ? Short.BYTES
                : array instanceof int[] | array instanceof float[] ? Integer.BYTES
                : Long.BYTES;
    }

    @Unchecked
    private static boolean isBigEndian(Object layout) {
        return ((Target_jdk_internal_foreign_layout_ValueLayouts$AbstractValueLayout) layout).order == ByteOrder.BIG_ENDIAN;
    }
}

// The rest declare the JDK's own members. Only a kernel on a copy gets the one method that has a body.

class Target_jdk_internal_foreign_AbstractMemorySegmentImpl {
    long length;
    boolean readOnly;
    Target_jdk_internal_foreign_MemorySessionImpl scope;

    native void checkAccess(long offset, long size, boolean readOnly);

    native IndexOutOfBoundsException outOfBoundException(long offset, long size);

    /** The JDK's passes the segment as a factory of exceptions, which our Preconditions never calls. */
    void checkBounds(long offset, long size) {
        if ((offset | size) < 0 || offset > length - size) {
            throw outOfBoundException(offset, size);
        }
    }
}

final class Target_jdk_internal_foreign_NativeMemorySegmentImpl {
    long min;
}

final class Target_jdk_internal_foreign_MappedMemorySegmentImpl {}

final class Target_jdk_internal_foreign_HeapMemorySegmentImpl {
    Object base;
    long offset;
}

final class Target_jdk_internal_foreign_MemorySessionImpl {
    Thread owner;
    int state;

    static native Target_java_lang_WrongThreadException wrongThread();

    static native IllegalStateException alreadyClosed();
}

@SuppressWarnings("serial")
final class Target_java_lang_WrongThreadException extends RuntimeException {}

final class Target_jdk_internal_foreign_layout_AbstractLayout {
    long byteAlignment;
}

final class Target_jdk_internal_foreign_layout_ValueLayouts$AbstractValueLayout {
    ByteOrder order;
}
