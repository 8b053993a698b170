package graalpy.vm.mirror;

import static graalpy.vm.mirror.Pager.CHUNKS_PER_SECTION;
import static graalpy.vm.mirror.Pager.CHUNK_SHIFT;
import static graalpy.vm.mirror.Pager.SECTION;
import static graalpy.vm.mirror.Pager.SECTION_SHIFT;

import graalpy.api.Raw;

/**
 * Gives a launch the memory of direct buffers and segments, which lies outside the heap.
 *
 * <p>A window is one of the pager's last sections, and stands for some section of the process's
 * memory. A kernel finds it in a directory. That memory is never protected, since any native code
 * may pass it to the system, which would then fail. So each launch gets new copies of the chunks
 * that it touches, and the bytes that it has changed go back when it is committed.
 */
final class Windows {
    static final int WINDOW_COUNT = 64;
    /** Sections share a place in the directory if they are a multiple of so many apart. */
    static final int DIRECTORY_LENGTH = 4096;
    /** A place has the distance from an address to its offset among the windows, less this. So an empty one leads to none. */
    private static final long BIAS = 1L << 62;

    private static final int PAGE = 4096;
    private static final int MS_ASYNC = 1;
    private static final long LOW_BITS = 0x0101010101010101L;

    Libc libc;
    Driver driver;
    Pager pager;
    Demand demand;
    /** Its memory file and its staging memory serve here too, since it works only when it is asked to. */
    Courier courier;

    int firstChunk;
    long cardDirectory;
    /** It holds a place of the directory on its way to the card. */
    long[] cell;
    /** Where the memory of each window starts, or 0. */
    long[] starts;
    /** The windows are given out in turn. This counts the turns, and the next field those before this launch. */
    long turns;
    long earlierTurns;
    /** Whether this launch has missed a chunk that cannot be read. */
    boolean hasFailed;

    boolean isOpenAt(int chunk) {
        return chunk >= firstChunk && starts[chunk - firstChunk >> SECTION_SHIFT] != 0;
    }

    private long memoryOf(int chunk) {
        return starts[chunk - firstChunk >> SECTION_SHIFT] + ((long) (chunk & CHUNKS_PER_SECTION - 1) << CHUNK_SHIFT);
    }

    /** Gives an address a window, or returns false if this launch has had them all. */
    boolean open(long address) {
        if (turns - earlierTurns == WINDOW_COUNT) {
            return false;
        }
        int window = (int) (turns++ % WINDOW_COUNT);
        empty(window);
        enter(starts[window], 0);
        starts[window] = address & -SECTION;
        enter(address, window * SECTION - starts[window] - BIAS);
        return true;
    }

    private void enter(long address, long distance) {
        int place = (int) (address / SECTION % DIRECTORY_LENGTH);
        cell[0] = distance;
        driver.push(cardDirectory + Long.BYTES * place, C.addressOf(cell), Long.BYTES);
        driver.finish();
    }

    private void empty(int window) {
        int first = firstChunk + (window << SECTION_SHIFT);
        for (int chunk = first; starts[window] != 0 && chunk < first + CHUNKS_PER_SECTION; chunk++) {
            if (pager.states[chunk] != Pager.HOST) {
                pager.record(chunk, chunk + 1, Pager.HOST);
            }
        }
    }

    /** Forgets what a launch has had, since the host may change it unseen from now on. */
    void endLaunch() {
        for (int window = 0; window < WINDOW_COUNT; window++) {
            empty(window);
        }
        earlierTurns = turns;
        hasFailed = false;
    }

    /** Copies some chunks of a window to the card, but for any that cannot be read. */
    void send(int first, int limit) {
        int most = (int) (courier.stagingSize >> CHUNK_SHIFT);
        while (first < limit) {
            int wanted = limit - first < most ? limit - first : most;
            int count = (int) (stage(memoryOf(first), (long) wanted << CHUNK_SHIFT) >> CHUNK_SHIFT);
            if (count > 0) {
                pager.record(first, first + count, Pager.SHARED);
                driver.push(pager.copyOf(first), courier.staging, (long) count << CHUNK_SHIFT);
                driver.finish();
            }
            first += count;
            if (count < wanted) {
                hasFailed |= demand.misses[first++] != 0;
            }
        }
    }

    /**
     * Reads memory into the staging memory, and returns the number of bytes before the first that
     * cannot be read, as those of a truncated file cannot. It skips pages that are not mapped, since
     * no buffer lies there.
     */
    private long stage(long start, long size) {
        long done = 0;
        while (done < size) {
            long count = C.call(libc.pread, courier.memoryFile, courier.staging + done, size - done, start + done);
            if (count <= 0 && (int) C.call(libc.msync, start + done, PAGE, MS_ASYNC) == 0) {
                break;
            }
            done += count > 0 ? count : PAGE;
        }
        return done;
    }

    /** Gives the process's memory the bytes in which the card's copies differ from their snapshots. */
    void writeBack() {
        long half = courier.stagingSize / 2;
        int limit = firstChunk + (WINDOW_COUNT << SECTION_SHIFT);
        for (int first = firstChunk, end; first < limit; first = end) {
            end = isOpenAt(first) ? pager.endOfRun(first, first + (int) (half >> CHUNK_SHIFT)) : first + CHUNKS_PER_SECTION;
            if (pager.states[first] == Pager.OWNED) {
                long size = (long) (end - first) << CHUNK_SHIFT;
                driver.pull(courier.staging, pager.copyOf(first), size);
                driver.pull(courier.staging + half, pager.copyOf(first) + SECTION, size);
                if (!driver.finish()) {
                    courier.giveUp();
                }
                for (long at = 0; at < size; at += Long.BYTES) {
                    merge(memoryOf(first) + at, Raw.getLong(null, courier.staging + half + at), Raw.getLong(null, courier.staging + at));
                }
            }
        }
    }

    /** Stores the bytes of a word that have changed. Another thread may be storing the others. */
    private static void merge(long address, long before, long after) {
        long changed = before ^ after;
        changed |= changed >>> 4;
        changed |= changed >>> 2;
        long mask = ((changed | changed >>> 1) & LOW_BITS) * 0xff;
        for (long seen = before, expected = ~before; mask != 0 && seen != expected; ) {
            expected = seen;
            seen = Raw.compareAndExchange(null, address, expected, expected & ~mask | after & mask);
        }
    }
}
