package graal_py.copying;

import static graal_py.bridge.Memory.UNSAFE;

import graal_py.bridge.Arguments;
import graal_py.bridge.Memory;

/** The format says how a kernel's heap is laid out. An object's handle is its offset there. */
record HeapFormat(
        int markOffset,
        int unlockedMark,
        int hashShift,
        int hubOffset,
        int lengthOffset,
        int elementsOffset,
        int objectAlignment,
        int dataAlignment,
        int alignedFrom,
        int referenceSize,
        int oopShift,
        long oopOrigin) {

    static HeapFormat of(Arguments in) {
        return new HeapFormat(in.integer(), in.integer(), in.integer(), in.integer(), in.integer(), in.integer(),
                in.integer(), in.integer(), in.integer(), in.integer(), in.integer(), in.number());
    }

    long readReference(long address) {
        long bits = referenceSize == Integer.BYTES
                ? Integer.toUnsignedLong(UNSAFE.getInt(address))
                : UNSAFE.getLong(address);
        return bits == 0 ? 0 : (bits << oopShift) - oopOrigin;
    }

    void writeReference(long address, long handle) {
        Memory.put(null, address, referenceSize, handle == 0 ? 0 : handle + oopOrigin >>> oopShift);
    }

    /** Returns the identity hash, or 0 if the object has none yet. */
    int readHash(long object) {
        return (int) (UNSAFE.getLong(object + markOffset) >>> hashShift);
    }

    void writeHash(long object, int hash) {
        UNSAFE.putLong(object + markOffset, (long) hash << hashShift | unlockedMark);
    }

    int readHub(long object) {
        return UNSAFE.getInt(object + hubOffset);
    }

    int readLength(long array) {
        return UNSAFE.getInt(array + lengthOffset);
    }

    long arraySize(int length, int elementSize) {
        return elementsOffset + (long) length * elementSize + objectAlignment - 1 & -objectAlignment;
    }

    /** Returns where an array of this size goes, at or after {@code top}. */
    long arrayStart(long top, long size) {
        return size < alignedFrom ? top : top + (-(top + elementsOffset) & dataAlignment - 1);
    }
}
