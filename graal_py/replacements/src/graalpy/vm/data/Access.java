package graalpy.vm.data;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;

/**
 * Reads and writes the memory of a live JVM's buffers and segments, once all checks have passed.
 *
 * <p>A place is an offset in an array, or a null base and one of the JVM's addresses. A value is the
 * low {@code size} bytes of a long, and that size is a constant wherever a method is inlined.
 */
public final class Access {
    private Access() {}

    /** Tells whether the kernel works on a copy, where addresses differ and accesses must be aligned. */
    private static native boolean isCopy();

    public static long get(Object base, long offset, boolean bigEndian, int size) {
        if (isCopy() && base == null) {
            int region = Regions.find(offset);
            base = Regions.copies[region];
            offset -= Regions.shifts[region];
        }
        long bits = isCopy() && (offset & size - 1) != 0 ? getBytes(base, offset, size) : switch (size) {
            case 1 -> Raw.getByte(base, offset);
            case 2 -> Raw.getShort(base, offset);
            case 4 -> Raw.getInt(base, offset);
            default -> Raw.getLong(base, offset);
        };
        return bigEndian ? reverse(bits, size) : bits;
    }

    public static void put(Object base, long offset, long value, boolean bigEndian, int size) {
        if (isCopy() && base == null) {
            int region = Regions.find(offset);
            base = Regions.copies[region];
            offset -= Regions.shifts[region];
        }
        long bits = bigEndian ? reverse(value, size) : value;
        if (isCopy() && (offset & size - 1) != 0) {
            putBytes(base, offset, bits, size);
            return;
        }
        switch (size) {
            case 1 -> Raw.putByte(base, offset, (byte) bits);
            case 2 -> Raw.putShort(base, offset, (short) bits);
            case 4 -> Raw.putInt(base, offset, (int) bits);
            default -> Raw.putLong(base, offset, bits);
        }
    }

    private static long reverse(long bits, int size) {
        return switch (size) {
            case 1 -> bits;
            case 2 -> bits << 8 | bits >> 8 & 0xff;
            case 4 -> reverse((int) bits);
            default -> (long) reverse((int) bits) << 32 | reverse((int) (bits >> 32)) & 0xffffffffL;
        };
    }

    private static int reverse(int bits) {
        return bits << 24 | (bits & 0xff00) << 8 | bits >>> 8 & 0xff00 | bits >>> 24;
    }

    @OutOfLine
    private static long getBytes(Object base, long offset, int size) {
        long bits = 0;
        for (int index = size - 1; index >= 0; index--) {
            bits = bits << 8 | Raw.getByte(base, offset + index) & 0xff;
        }
        return bits;
    }

    @OutOfLine
    private static void putBytes(Object base, long offset, long bits, int size) {
        for (int index = 0; index < size; index++) {
            Raw.putByte(base, offset + index, (byte) (bits >> 8 * index));
        }
    }

    // The rest stand in for the methods of ScopedMemoryAccess that have these names.

    @OutOfLine
    static void copyMemory(Object source, long from, Object target, long to, long size) {
        long whole = size & -Long.BYTES;
        if (from < to) {
            move(source, from + whole, target, to + whole, size - whole, Byte.BYTES, false);
        }
        move(source, from, target, to, whole, Long.BYTES, false);
        if (from >= to) {
            move(source, from + whole, target, to + whole, size - whole, Byte.BYTES, false);
        }
    }

    @OutOfLine
    static void copySwapMemory(Object source, long from, Object target, long to, long size, long unit) {
        move(source, from, target, to, size, (int) unit, true);
    }

    private static void move(Object source, long from, Object target, long to, long size, int unit, boolean swaps) {
        for (long done = 0; done < size; done += unit) {
            long at = from < to ? size - unit - done : done;
            put(target, to + at, get(source, from + at, false, unit), swaps, unit);
        }
    }

    @OutOfLine
    static void setMemory(Object target, long to, long size, byte value) {
        for (long at = 0; at < size; at++) {
            put(target, to + at, value, false, Byte.BYTES);
        }
    }
}
