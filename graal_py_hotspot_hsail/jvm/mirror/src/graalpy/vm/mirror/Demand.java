package graalpy.vm.mirror;

import static graalpy.vm.mirror.Pager.CHUNKS_PER_SECTION;
import static graalpy.vm.mirror.Pager.SECTION_SHIFT;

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
    private static final int CREDIT = 32, NEIGHBOURS_CREDIT = 8;
    /** It costs little to send only a few chunks in vain, and much to miss them. */
    private static final int CREDIT_FOR_FEW = Byte.MAX_VALUE;
    /** Work-items that all miss the same few chunks are likely to be walking through one structure together. */
    private static final int FEW_MISSES = 4;
    /** The first rounds follow references one level at a time. Later ones bring ever more of the neighbourhood. */
    private static final int EXACT_ROUNDS = 4, EXACT_ROUNDS_FOR_MANY = 10;
    /** After a longer round with few misses, so many more chunks go for reading, which takes about as long. */
    private static final long CHEAP_ROUND_NANOS = 1_000_000;
    private static final int MOST_SPECULATED = 64;
    private static final int MISSES_PER_WORD = Long.BYTES / Character.BYTES;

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
    /** The number of the latest rounds of this launch that have each had only a few misses. */
    int sparseRounds;

    private void wish(int chunk, int access) {
        if (wishes[chunk] < access && pager.isBacked(chunk)) {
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
            if (pager.allocations[section] != 0 && (pager.lackNothing[section] & kernel) == 0) {
                foresee(kernel, section);
            }
        }
    }

    private void foresee(int kernel, int section) {
        pager.lackNothing[section] |= kernel;
        for (int chunk = section << SECTION_SHIFT; chunk < section + 1 << SECTION_SHIFT; chunk++) {
            boolean writes = (writers[chunk] & kernel) != 0;
            if ((readers[chunk] & kernel) == 0 || (pager.table[chunk] & (writes ? kernel : Pager.READABLE)) != 0) {
                continue;
            }
            if (credits[chunk] > 0 && isRecent(chunk)) {
                credits[chunk]--;
                wish(chunk, writes ? WRITE : READ);
            } else {
                readers[chunk] &= ~kernel;
                writers[chunk] &= isRecent(chunk) ? ~0 : ~kernel;
            }
        }
    }

    private boolean isRecent(int chunk) {
        return pager.stamps[chunk] > 0 && pager.launches - pager.stamps[chunk] <= RECENT;
    }

    /** Wishes for the chunks that a kernel has just missed in some round, and others that may spare it more. Tells whether there were any. */
    boolean collect(int kernel, int round, long roundNanos) {
        long size = (long) Character.BYTES * pager.sectionCount << SECTION_SHIFT;
        pager.driver.pull(C.addressOf(misses), cardMisses, size);
        pager.driver.clear(cardMisses, size);
        int count = 0;
        for (int chunk = pager.driver.finish() ? nextMiss(0) : -1; chunk >= 0; chunk = nextMiss(chunk + 1)) {
            count++;
        }
        sparseRounds = count > FEW_MISSES ? 0 : round == 0 ? 1 : sparseRounds + 1;
        int doublings = sparseRounds > EXACT_ROUNDS ? sparseRounds - EXACT_ROUNDS : round - EXACT_ROUNDS_FOR_MANY;
        int radius = doublings < 0 ? 0 : 1 << (doublings < SECTION_SHIFT ? doublings : SECTION_SHIFT);
        long affordable = count > 0 && sparseRounds > 1 && roundNanos > CHEAP_ROUND_NANOS ? MOST_SPECULATED / count : 0;
        for (int chunk = count > 0 ? nextMiss(0) : -1; chunk >= 0; chunk = nextMiss(chunk + 1)) {
            boolean hasWritten = (writers[chunk] & kernel) != 0;
            boolean writes = hasWritten || misses[chunk] >> Byte.SIZE != 0;
            writers[chunk] |= writes ? kernel : 0;
            expect(chunk, kernel, count > FEW_MISSES ? CREDIT : CREDIT_FOR_FEW, hasWritten);
            wishAround(chunk, radius, writes ? WRITE : READ, 0);
            wishAround(chunk, affordable / 2, READ, kernel);
        }
        return count > 0;
    }

    /** Returns the first chunk of the heap or the windows that has been missed, from some chunk on, or -1. */
    private int nextMiss(int chunk) {
        for (int end = pager.sectionCount << SECTION_SHIFT; chunk < end; chunk++) {
            if (chunk % MISSES_PER_WORD == 0 && Raw.getLong(misses, (long) Character.BYTES * chunk) == 0) {
                chunk += MISSES_PER_WORD - 1;
            } else if (misses[chunk] != 0 && pager.isBacked(chunk)) {
                return chunk;
            }
        }
        return -1;
    }

    /** Gives credit to a chunk that has gone to the card lately. That it went in this very launch shows nothing by itself. */
    private void expect(int chunk, int kernel, int credit, boolean isKnown) {
        readers[chunk] |= kernel;
        if (isKnown || pager.stamps[chunk] != pager.launches) {
            credits[chunk] = (byte) (isRecent(chunk) ? credit : 0);
        }
    }

    /** Wishes for a chunk's neighbours in its section. Unless {@code kernel} is 0, that one is expected to need them again. */
    private void wishAround(int chunk, long radius, int access, int kernel) {
        int start = chunk & -CHUNKS_PER_SECTION;
        int end = start + CHUNKS_PER_SECTION;
        for (int near = chunk - radius > start ? (int) (chunk - radius) : start; near <= chunk + radius && near < end; near++) {
            if (kernel != 0 && misses[near] == 0 && pager.states[near] == Pager.HOST) {
                expect(near, kernel, NEIGHBOURS_CREDIT, false);
            }
            wish(near, access);
        }
    }

    /** Fulfils the wishes and forgets them. Returns false if there was no room for some. */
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
