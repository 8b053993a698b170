package graalpy.vm.mirror;

/**
 * The scratch area holds a launch's results and new objects. It lies on the card alone, at addresses
 * that are outside the heap and yet within reach of compressed oops.
 */
final class Scratch {
    private static final int GROWTH = 4;

    Pager pager;
    long address;
    long maxSize;

    long size;
    long allocation;
    /** So much of it is not zero. */
    long used;

    long onCard() {
        return allocation + Pager.CHUNK - 1 & -Pager.CHUNK;
    }

    /** Makes it zero and large enough, or returns false. */
    boolean prepare(long least) {
        if (size < least && (least > maxSize || !grow(least))) {
            return false;
        }
        pager.driver.clear(onCard(), used < size ? used : size);
        used = 0;
        return true;
    }

    private boolean grow(long least) {
        long wanted = Pager.SECTION;
        while (wanted < least) {
            wanted *= GROWTH;
        }
        free();
        wanted = wanted < maxSize ? wanted : maxSize;
        allocation = pager.driver.allocate(wanted + Pager.CHUNK);
        size = used = allocation == 0 ? 0 : wanted;
        for (int chunk = pager.chunkOf(address); chunk < pager.chunkOf(address + size); chunk++) {
            pager.table[chunk] = onCard() - address | Pager.CHUNK - 1;
            pager.isTableStale[chunk >> Pager.SECTION_SHIFT] = true;
        }
        return allocation != 0;
    }

    void free() {
        for (int chunk = pager.chunkOf(address); chunk < pager.chunkOf(address + size); chunk++) {
            pager.table[chunk] = 0;
            pager.isTableStale[chunk >> Pager.SECTION_SHIFT] = true;
        }
        pager.driver.free(allocation);
        allocation = size = used = 0;
    }
}
