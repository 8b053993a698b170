package graalpy.vm;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;

/** Bulk operations on the bytes of objects. They mark no cards. */
public final class MemoryBlocks {
    private MemoryBlocks() {}

    /** The two ranges may overlap. */
    @OutOfLine
    public static void move(Object source, long from, Object target, long to, long size) {
        long misalignment = from | to | size;
        long unit = (misalignment & 7) == 0 ? 8 : (misalignment & 3) == 0 ? 4 : 1;
        long step = from < to ? -unit : unit;
        for (long at = from < to ? size - unit : 0; at >= 0 & at < size; at += step) {
            if (unit == 8) {
                Raw.putLong(target, to + at, Raw.getLong(source, from + at));
            } else if (unit == 4) {
                Raw.putInt(target, to + at, Raw.getInt(source, from + at));
            } else {
                Raw.putByte(target, to + at, Raw.getByte(source, from + at));
            }
        }
    }

    /** Reverses the bytes of each element. The two ranges may be one, but not overlap otherwise. */
    @OutOfLine
    public static void moveSwapped(
            Object source, long from, Object target, long to, long size, long elementSize) {
        for (long start = 0; start < size; start += elementSize) {
            for (long low = start, high = start + elementSize - 1; low < high; low++, high--) {
                byte first = Raw.getByte(source, from + low);
                Raw.putByte(target, to + low, Raw.getByte(source, from + high));
                Raw.putByte(target, to + high, first);
            }
        }
    }

    public static void fill(Object target, long from, long size, byte value) {
        for (long at = 0; at < size; at++) {
            Raw.putByte(target, from + at, value);
        }
    }
}
