package graalpy.vm.mirror;

import graalpy.api.Raw;

/** Reads and writes references as the JVM stores them. */
final class Oops {
    int size;
    int shift;
    long base;
    /** Where an array has its length, and where one of references has its elements. */
    int lengthOffset;
    int elementsOffset;
    /** The base of the card table, or 0 if a young array needs no barrier. */
    long cardTable;
    int cardShift;

    long load(long at) {
        long oop = size == Long.BYTES ? Raw.getLong(null, at) : Raw.getInt(null, at) & 0xffffffffL;
        return oop == 0 ? 0 : base + (oop << shift);
    }

    /** Stores into an array that is young, or whose card is marked here, so that the collector finds the reference. */
    void store(long at, long object) {
        if (size == Long.BYTES) {
            Raw.putLong(null, at, object);
        } else {
            Raw.putInt(null, at, (int) (object - base >>> shift));
        }
        if (cardTable != 0) {
            Raw.putByte(null, cardTable + (at >>> cardShift), (byte) 0);
        }
    }

    int lengthOf(long array) {
        return Raw.getInt(null, array + lengthOffset);
    }

    long element(long array, long index) {
        return array + elementsOffset + index * size;
    }
}
