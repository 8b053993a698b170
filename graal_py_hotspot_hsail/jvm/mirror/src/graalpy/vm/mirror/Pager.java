package graalpy.vm.mirror;

import graalpy.api.Raw;

/**
 * The pager keeps the heap and its mirror on the card coherent, chunk by chunk.
 *
 * <p>A chunk's state is also its protection on the host, so the host faults if it writes a chunk that
 * the card may read, or touches one that the card may have written. A kernel looks each address up in
 * a table. An entry holds the distance to the chunk's copy, and in its low bits who may use that.
 *
 * <p>Chunks are numbered from {@code origin}. A section is a run of them that shares one allocation,
 * whose second half is for a snapshot. All methods but {@link #lock} need the lock.
 */
final class Pager {
    static final int CHUNK_SHIFT = 16;
    static final int SECTION_SHIFT = 9;
    static final int CHUNKS_PER_SECTION = 1 << SECTION_SHIFT;
    static final long CHUNK = 1L << CHUNK_SHIFT;
    static final long SECTION = CHUNK << SECTION_SHIFT;

    /** The states of a chunk. It is on the host alone, on both sides for reading, or on the card alone. */
    static final int HOST = 0, SHARED = 1, OWNED = 2;
    /** This bit of an entry lets any kernel read. Each of the others lets one kernel write. */
    static final int READABLE = 1;

    private static final int PROT_NONE = 0, PROT_READ = 1, PROT_READ_WRITE = 3;
    /** Linux limits a process to 65,530 mappings, and each run of equal protection is one. */
    private static final int MAX_RUNS = 12_000;
    /** A sweep through memory brings back twice as many chunks at each fault, up to two to this power. */
    private static final int MAX_REACH = 7;

    Libc libc;
    Driver driver;
    Courier courier;
    Windows windows;
    long mutex;
    /** The number of threads that wait for the lock, and of arrays whose addresses other native code holds. */
    int[] waiting;
    int pinnedArrays;

    long origin;
    int sectionCount;
    long heapStart;
    long heapEnd;
    long cardTable;

    // These have an element for each chunk.
    long[] table;
    byte[] states;
    byte[] reaches;
    /** The number of the launch at which the chunk last went to the card, or became its own. */
    long[] stamps;

    // These have an element for each section.
    long[] allocations;
    boolean[] isTableStale;
    /** These spare a launch most sections. They have a bit for each kernel that may write there, or that has all it needs there. */
    char[] writers;
    char[] lackNothing;

    /** The numbers of the latest launch, and of the latest that was committed. */
    long launches;
    long committed;
    /** No more runs than this have a protection of their own. */
    int runs;
    long faultNanos;
    /** The bytes of all the chunks that have ever been on the card. */
    long bytesEverShared;

    void lock() {
        Raw.getAndAdd(waiting, 0, 1);
        C.call(libc.pthread_mutex_lock, mutex);
        Raw.getAndAdd(waiting, 0, -1);
    }

    void unlock() {
        C.call(libc.pthread_mutex_unlock, mutex);
    }

    boolean isAwaited() {
        return Raw.getIntVolatile(waiting, 0) != 0;
    }

    boolean isInHeap(long address) {
        return address >= heapStart && address < heapEnd;
    }

    /** Tells whether a chunk stands for any of the host's memory. */
    boolean isBacked(int chunk) {
        return isInHeap(addressOf(chunk)) || windows.isOpenAt(chunk);
    }

    int chunkOf(long address) {
        return (int) (address - origin >> CHUNK_SHIFT);
    }

    long addressOf(int chunk) {
        return origin + ((long) chunk << CHUNK_SHIFT);
    }

    /** Returns the address of a chunk's copy on the card. Its snapshot lies a section's size further on. */
    long copyOf(int chunk) {
        long start = allocations[chunk >> SECTION_SHIFT] + CHUNK - 1 & -CHUNK;
        return start + ((long) (chunk & CHUNKS_PER_SECTION - 1) << CHUNK_SHIFT);
    }

    /** Returns the end of the run of chunks that are like the first, within its section. */
    int endOfRun(int first, int limit) {
        int end = first + 1;
        while (end < limit && (end & CHUNKS_PER_SECTION - 1) != 0 && states[end] == states[first] && isNewer(end) == isNewer(first)) {
            end++;
        }
        return end;
    }

    /** Tells whether a launch that was committed may have written a chunk. */
    private boolean isNewer(int chunk) {
        return states[chunk] == OWNED && stamps[chunk] <= committed;
    }

    private void change(int first, int end, int state) {
        int protection = state == HOST ? PROT_READ_WRITE : state == SHARED ? PROT_READ : PROT_NONE;
        if ((int) C.call(libc.mprotect, addressOf(first), (long) (end - first) << CHUNK_SHIFT, protection) != 0) {
            courier.giveUp();
        }
        runs += 2;
        record(first, end, state);
    }

    /** Gives some chunks of one section a state, and the entries for it. */
    void record(int first, int end, int state) {
        long entry = state == HOST ? 0 : copyOf(first) - addressOf(first) | READABLE;
        for (int chunk = first; chunk < end; chunk++) {
            bytesEverShared += state > states[chunk] && stamps[chunk] == 0 ? CHUNK : 0;
            stamps[chunk] = state > states[chunk] ? launches : stamps[chunk];
            states[chunk] = (byte) state;
            table[chunk] = entry;
        }
        lackNothing[first >> SECTION_SHIFT] = 0;
        isTableStale[first >> SECTION_SHIFT] = true;
    }

    /** Lets kernels read some chunks of one section. Returns false if the card or the system has no room for that. */
    boolean share(int first, int limit) {
        int section = first >> SECTION_SHIFT;
        if (allocations[section] == 0 && (allocations[section] = driver.allocate(2 * SECTION + CHUNK)) == 0) {
            return false;
        }
        for (int end; first < limit && runs < 3 * MAX_RUNS; first = end) {
            end = endOfRun(first, limit);
            if (states[first] == HOST && windows.isOpenAt(first)) {
                windows.send(first, end);
            } else if (states[first] == HOST) {
                change(first, end, SHARED);
                driver.push(copyOf(first), addressOf(first), (long) (end - first) << CHUNK_SHIFT);
            }
        }
        return first == limit;
    }

    /** Lets one kernel write those of some chunks that have been shared. Returns false as {@link #share} does. */
    boolean own(int first, int limit, int writer) {
        for (int end; first < limit && runs < 3 * MAX_RUNS; first = end) {
            end = endOfRun(first, limit);
            if (states[first] == SHARED && windows.isOpenAt(first)) {
                record(first, end, OWNED);
            } else if (states[first] == SHARED) {
                driver.finish(); // The driver may still be reading them.
                change(first, end, OWNED);
            }
            for (int chunk = first; states[first] == OWNED && chunk < end; chunk++) {
                table[chunk] |= writer;
            }
            writers[first >> SECTION_SHIFT] |= writer;
            isTableStale[first >> SECTION_SHIFT] = true;
        }
        return first == limit;
    }

    /** Gives the host the right to read some chunks, or with the state HOST to write them too. */
    void release(int first, int limit, int state) {
        for (int end; first < limit; first = end) {
            end = endOfRun(first, limit);
            if (isNewer(first)) {
                courier.fetch(addressOf(first), copyOf(first), (long) (end - first) << CHUNK_SHIFT);
            }
            if (states[first] > state) {
                change(first, end, state);
            }
        }
    }

    /** Makes some addresses ordinary memory again, as far as they lie in the heap. */
    void bringHome(long start, long size) {
        long end = start + size < heapEnd ? start + size : heapEnd;
        start = start > heapStart ? start : heapStart;
        if (start < end) {
            limitRuns();
            release(chunkOf(start), chunkOf(end - 1) + 1, HOST);
        }
    }

    /** Serves a fault on a chunk that had some state then. A write to one that the card owns faults twice. */
    void serveFault(int chunk, int state) {
        limitRuns();
        if (states[chunk] == HOST) { // Another thread was first. The call is cheap, and rules out a fault without end.
            C.call(libc.mprotect, addressOf(chunk), CHUNK, PROT_READ_WRITE);
        } else if (states[chunk] == state) {
            int reach = reaches[chunk];
            int limit = chunk + (1 << reach) < chunkOf(heapEnd) ? chunk + (1 << reach) : chunkOf(heapEnd);
            int end = chunk + 1;
            while (end < limit && states[end] == state) {
                end++;
            }
            reaches[chunk] = 0;
            reaches[end] = (byte) (reach < MAX_REACH ? reach + 1 : reach);
            release(chunk, end, state - 1);
        }
    }

    /** Brings everything home if the protections have become too ragged. */
    void limitRuns() {
        if (runs > 2 * MAX_RUNS) {
            runs = 0;
            for (int chunk = 1; chunk < sectionCount << SECTION_SHIFT; chunk++) {
                runs += states[chunk] != states[chunk - 1] ? 1 : 0;
            }
            if (runs > MAX_RUNS) {
                release(chunkOf(heapStart), chunkOf(heapEnd), HOST);
                runs = 0;
            }
        }
    }

    /** Brings everything home, and frees its memory on the card. */
    void evict() {
        release(chunkOf(heapStart), chunkOf(heapEnd), HOST);
        windows.endLaunch();
        runs = 0;
        for (int section = 0; section < sectionCount; section++) {
            driver.free(allocations[section]);
            allocations[section] = 0;
        }
    }

    /** Sends the card the entries that have changed. */
    void publishTable() {
        long size = (long) Long.BYTES << SECTION_SHIFT;
        for (int section = 0; section < sectionCount; section++) {
            if (isTableStale[section]) {
                isTableStale[section] = false;
                driver.push(cardTable + section * size, C.addressOf(table) + section * size, size);
            }
        }
    }

    /** Takes a snapshot of all that a kernel may write, or puts that snapshot back. */
    void snapshot(int writer, boolean restores) {
        for (int section = 0; section < sectionCount; section++) {
            int first = section << SECTION_SHIFT;
            int last = (writers[section] & writer) == 0 ? -1 : first + CHUNKS_PER_SECTION - 1;
            while (first <= last && (table[first] & writer) == 0) {
                first++;
            }
            while (first <= last && (table[last] & writer) == 0) {
                last--;
            }
            if (first <= last) {
                long copy = copyOf(first);
                driver.copy(restores ? copy : copy + SECTION, restores ? copy + SECTION : copy, (last + 1L - first) << CHUNK_SHIFT);
            } else {
                writers[section] &= ~writer;
            }
        }
    }
}
