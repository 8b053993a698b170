package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Internals;
import graal_py.bridge.Memory;
import graal_py.bridge.Refusal;
import java.lang.reflect.InvocationTargetException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the memory behind a launch's direct buffers and native segments, and keeps it from being
 * freed: their arenas cannot be closed until {@link #release}, and the launch refers to the objects.
 */
final class NativeMemory {
    private static final int FIRST_JDK_WITH_ARENAS = 22;
    private static final String FOREIGN = "jdk.internal.foreign";

    /** A region is a range of the JVM's addresses, and the place of its copy in the kernel's heap. */
    record Region(long start, long size, long offset) {}

    final List<Region> regions = new ArrayList<>();

    private final boolean mayLeaveThread;
    /** The end of each range, by its start. */
    private final TreeMap<Long, Long> ranges = new TreeMap<>();
    private final List<Object> acquired = new ArrayList<>();

    /** Unless the work-items may count as other threads, a launch with this thread's confined memory is refused. */
    NativeMemory(boolean mayLeaveThread) {
        this.mayLeaveThread = mayLeaveThread;
    }

    /** Returns the start and the size of each region that some objects refer to. Ranges that overlap are one region. */
    List<List<Long>> find(ObjectTable objects) {
        for (int number = 0; number < objects.size(); number++) {
            Object object = objects.get(number);
            if (object instanceof Buffer buffer && buffer.isDirect()) {
                long size = (long) buffer.capacity() * elementSize(buffer);
                add(field(buffer, "segment"), (Long) field(buffer, "address"), size);
            } else if (isNativeSegment(object.getClass())) {
                add(object, (Long) field(object, "min"), (Long) field(object, "length"));
            }
        }
        List<List<Long>> found = new ArrayList<>();
        while (!ranges.isEmpty()) {
            Map.Entry<Long, Long> first = ranges.pollFirstEntry();
            long end = first.getValue();
            while (!ranges.isEmpty() && ranges.firstKey() < end) {
                end = Math.max(end, ranges.pollFirstEntry().getValue());
            }
            found.add(List.of(first.getKey(), end - first.getKey()));
        }
        return found;
    }

    private void add(Object segment, long start, long size) {
        if (size > 0 && (segment == null || acquire(field(segment, "scope")))) {
            long end = start + Math.min(size, Long.MAX_VALUE - start); // A segment may be unbounded.
            ranges.put(start, Math.max(end, ranges.getOrDefault(start, end)));
        }
    }

    /** Returns false for a session that is closed or confined, since the kernel then throws at each access. */
    private boolean acquire(Object session) {
        if (Runtime.version().feature() < FIRST_JDK_WITH_ARENAS) {
            throw new Refusal(Refusal.Scope.LAUNCH, "the memory of a segment can be copied only on JDK 22 or later");
        }
        Object owner = field(session, "owner");
        if (owner == Thread.currentThread() && !mayLeaveThread) {
            throw new Refusal(Refusal.Scope.LAUNCH, "a segment is confined to its thread; use Arena.ofShared or Arena.ofAuto");
        }
        return owner == null && call(session, "acquire0") && acquired.add(session);
    }

    void release() {
        while (!acquired.isEmpty()) {
            call(acquired.remove(acquired.size() - 1), "release0");
        }
    }

    void copyTo(long heap) {
        for (Region region : regions) {
            UNSAFE.copyMemory(region.start, heap + region.offset, region.size);
        }
    }

    private static boolean isNativeSegment(Class<?> type) {
        return type.getName().equals(FOREIGN + ".NativeMemorySegmentImpl") || type.getName().equals(FOREIGN + ".MappedMemorySegmentImpl");
    }

    private static int elementSize(Buffer buffer) {
        return buffer instanceof ByteBuffer ? Byte.BYTES
                : buffer instanceof ShortBuffer || buffer instanceof CharBuffer ? Short.BYTES
                : buffer instanceof LongBuffer || buffer instanceof DoubleBuffer ? Long.BYTES
                : Integer.BYTES;
    }

    private static Object field(Object object, String name) {
        Class<?> holder = object.getClass();
        while (Memory.findField(holder, name) == null) {
            holder = holder.getSuperclass();
        }
        return Memory.read(object, Memory.findField(holder, name));
    }

    /** Calls a method of a session, and returns false if that throws. */
    private static boolean call(Object session, String name) {
        try {
            Internals.open(Object.class.getModule(), FOREIGN);
            Class.forName(FOREIGN + ".MemorySessionImpl").getMethod(name).invoke(session);
            return true;
        } catch (InvocationTargetException e) {
            return false;
        } catch (ReflectiveOperationException e) {
            throw new Refusal("this JDK's arenas cannot be held open: " + e);
        }
    }
}
