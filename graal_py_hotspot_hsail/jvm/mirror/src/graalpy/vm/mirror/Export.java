package graalpy.vm.mirror;

import graalpy.api.Raw;

/**
 * Makes a launch's resulting objects safe to read after a collection, in an image of the scratch area.
 *
 * <p>Each reference becomes a handle, as in {@code graalpy.vm.live.Stops}: an even one is an offset in
 * the image, and an odd one numbers an element of the arrays that {@link #deliver} fills.
 */
final class Export {
    private static final int SEEN = 4;
    private static final long ALL_REFERENCES = -1;
    private static final int FIRST_CAPACITY = 1024;
    private static final int MAX_WASTE = 16;

    Libc libc;
    Oops oops;
    /** A new object's mark word has the number of the slot that maps its references. */
    int shapeShift;

    /** The JVM reads the image. Its memory serves again, since the system is slow to supply new pages. */
    long image;
    long imageRoom;
    long scratchAddress;
    /** It is 0 unless the latest launch has made an image. */
    long imageSize;
    /** The addresses of the JVM's objects that the image refers to. */
    long[] outside;
    long outsideCount;
    /** The addresses of the new objects whose fields have yet to be exported. */
    long[] pending;
    long pendingCount;
    /** The two lists each have room for so many. */
    long capacity;
    boolean lacksMemory;

    /** Makes room for an image, or returns false. */
    boolean begin(long address, long size) {
        if (size > imageRoom || size < imageRoom / MAX_WASTE) {
            C.call(libc.free, image);
            imageRoom = size + size / 2;
            image = C.call(libc.malloc, imageRoom);
            imageRoom = image == 0 ? 0 : imageRoom;
        }
        scratchAddress = address;
        imageSize = image == 0 ? 0 : size;
        outsideCount = pendingCount = 0;
        lacksMemory = image == 0;
        return !lacksMemory;
    }

    /** Exports the elements of an array in the image, and all that they lead to. */
    void exportArray(long offset, long[] slots) {
        exportFields(image + offset, ALL_REFERENCES);
        while (pendingCount > 0) {
            long object = pending[(int) --pendingCount];
            exportFields(object, slots[Raw.getInt(null, object) >>> shapeShift]);
        }
    }

    private void exportFields(long object, long references) {
        if (references == ALL_REFERENCES) {
            for (int index = 0; index < oops.lengthOf(object); index++) {
                exportField(oops.element(object, index));
            }
            return;
        }
        for (long at = object; references != 0; references >>>= 1, at += Integer.BYTES) {
            if ((references & 1) != 0) {
                exportField(at);
            }
        }
    }

    private void exportField(long at) {
        long object = oops.load(at);
        long offset = object - scratchAddress;
        if (object == 0 || !hasRoom()) {
            return;
        }
        if (offset < 0 || offset >= imageSize) {
            Raw.putInt(null, at, (int) (2 * outsideCount + 1));
            outside[(int) outsideCount++] = object;
            return;
        }
        int mark = Raw.getInt(null, image + offset);
        if ((mark & SEEN) == 0) {
            Raw.putInt(null, image + offset, mark | SEEN);
            pending[(int) pendingCount++] = image + offset;
        }
        Raw.putInt(null, at, (int) offset);
    }

    private boolean hasRoom() {
        if (!lacksMemory && (outsideCount == capacity || pendingCount == capacity)) {
            long larger = 2 * capacity + FIRST_CAPACITY;
            outside = enlarged(outside, larger);
            pending = enlarged(pending, larger);
            capacity = lacksMemory ? capacity : larger;
        }
        return !lacksMemory;
    }

    private long[] enlarged(long[] list, long count) {
        long moved = C.call(libc.realloc, C.addressOf(list), Long.BYTES * count);
        lacksMemory |= moved == 0;
        return moved == 0 ? list : C.<long[]>at(moved);
    }

    /** Stores the references to the JVM's objects in an array of arrays, which are all of one length. */
    void deliver(long arrays) {
        for (long done = 0, number = 0; done < outsideCount; number++) {
            long array = oops.load(oops.element(arrays, number));
            for (int index = 0; index < oops.lengthOf(array) && done < outsideCount; index++) {
                oops.store(oops.element(array, index), outside[(int) done++]);
            }
        }
    }
}
