package graalpy.vm.mirror;

import static graalpy.vm.mirror.Pager.CHUNKS_PER_SECTION;
import static graalpy.vm.mirror.Pager.SECTION_SHIFT;

import graalpy.api.OutOfLine;
import graalpy.api.Raw;

/**
 * Decides which chunks go to the card: those that a kernel has missed, and those that it is likely to.
 *
 * <p>A chunk that is missed soon after it last went there is one that the host changes between
 * launches. It gets credit, and then goes ahead of the kernel's next launches until that is spent.
 */
final class Demand {
    private static final int READ = 1, WRITE = 2;
    /** A miss is "soon" within so many launches. */
    private static final int RECENT = 16;
    private static final int CREDIT = 32;

    Pager pager;
    /** The card has two bytes for each chunk, which a kernel sets if it misses a read or a write. This is their copy. */
    long cardMisses;
    char[] misses;

    // These have an element for each chunk. The first two have a bit for each kernel.
    char[] readers;
    char[] writers;
    byte[] credits;
    byte[] wishes;
    /** This has one for each section. */
    boolean[] hasWishes;

    private void wish(int chunk, int access) {
        if (wishes[chunk] < access && pager.isInHeap(pager.addressOf(chunk))) {
            wishes[chunk] = (byte) access;
            hasWishes[chunk >> SECTION_SHIFT] = true;
        }
    }

    void wishToRead(long address) {
        wish(pager.chunkOf(address), READ);
    }

    /** Wishes for the chunks that the host has taken from a kernel, if they have credit. */
    void foresee(int kernel) {
        for (int section = 0; section < pager.sectionCount; section++) {
            int first = section << SECTION_SHIFT;
            for (int chunk = first; pager.allocations[section] != 0 && chunk < first + CHUNKS_PER_SECTION; chunk++) {
                boolean writes = (writers[chunk] & kernel) != 0;
                if ((readers[chunk] & kernel) == 0 || (pager.table[chunk] & (writes ? kernel : Pager.READABLE)) != 0) {
                    continue;
                }
                if (credits[chunk] > 0 && isRecent(chunk)) {
                    credits[chunk]--;
                    wish(chunk, writes ? WRITE : READ);
                } else {
                    readers[chunk] &= ~kernel;
                    writers[chunk] &= ~kernel;
                }
            }
        }
    }

    private boolean isRecent(int chunk) {
        return pager.stamps[chunk] > 0 && pager.launches - pager.stamps[chunk] <= RECENT;
    }

    /** Wishes for the chunks that a kernel has just missed, and those within a radius. Tells whether there were any. */
    boolean collect(int kernel, int radius) {
        long size = (long) Character.BYTES * pager.sectionCount << SECTION_SHIFT;
        pager.driver.pull(C.addressOf(misses), cardMisses, size);
        pager.driver.clear(cardMisses, size);
        boolean hasAny = false;
        for (long at = pager.driver.finish() ? 0 : size; at < size; at += Long.BYTES) {
            int first = (int) (at / Character.BYTES);
            for (int chunk = first; Raw.getLong(misses, at) != 0 && chunk < first + Long.BYTES / Character.BYTES; chunk++) {
                if (misses[chunk] != 0 && pager.isInHeap(pager.addressOf(chunk))) {
                    noteMiss(chunk, kernel, misses[chunk] >> Byte.SIZE != 0, radius);
                    hasAny = true;
                }
            }
        }
        return hasAny;
    }

    private void noteMiss(int chunk, int kernel, boolean writes, int radius) {
        readers[chunk] |= kernel;
        writers[chunk] |= writes ? kernel : 0;
        if (pager.stamps[chunk] != pager.launches) {
            credits[chunk] = (byte) (isRecent(chunk) ? CREDIT : 0);
        }
        int start = chunk & -CHUNKS_PER_SECTION;
        for (int near = chunk - radius > start ? chunk - radius : start; near <= chunk + radius && near < start + CHUNKS_PER_SECTION; near++) {
            wish(near, writes ? WRITE : READ);
        }
    }

    /** Fulfils the wishes and forgets them. Returns false if there was no room for some. */
    @OutOfLine
    boolean fulfil(int kernel) {
        boolean hasRoom = true;
        pager.limitRuns();
        for (int section = 0; section < pager.sectionCount; section++) {
            int limit = hasWishes[section] ? section + 1 << SECTION_SHIFT : 0;
            hasWishes[section] = false;
            for (int first = section << SECTION_SHIFT, end; first < limit; first = end) {
                int access = wishes[first];
                for (end = first; end < limit && wishes[end] == access; end++) {
                    wishes[end] = 0;
                }
                hasRoom = hasRoom && (access == 0 || pager.share(first, end) && (access == READ || pager.own(first, end, kernel)));
            }
        }
        return hasRoom;
    }
}
