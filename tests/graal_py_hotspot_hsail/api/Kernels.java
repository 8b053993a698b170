import graal_py.api.Atomic;
import graal_py.api.Work;

/** Kernels that work in groups. Each has a row of results for every work-item. */
class Kernels {
    static final int ROW = 16;

    static void places(long[] out, int id) {
        for (int d = 0; d < 3; d++) {
            out[id * ROW + 3 * d] = Work.globalId(d) * 1000 + Work.globalSize(d);
            out[id * ROW + 3 * d + 1] = Work.localId(d) * 1000 + Work.localSize(d);
            out[id * ROW + 3 * d + 2] = Work.groupId(d) * 1000 + Work.groupCount(d);
        }
        out[id * ROW + 9] = Work.laneId() * 1000 + Work.laneCount();
    }

    static int place() {
        return Work.localId(0) + Work.localSize(0) * (Work.localId(1) + Work.localSize(1) * Work.localId(2));
    }

    static int volume() {
        return Work.localSize(0) * Work.localSize(1) * Work.localSize(2);
    }

    static void everyType(long[] out, int id) {
        byte[] bytes = Work.groupBytes(99);
        short[] shorts = Work.groupShorts(99);
        int[] ints = Work.groupInts(99);
        long[] longs = Work.groupLongs(99);
        float[] floats = Work.groupFloats(99);
        double[] doubles = Work.groupDoubles(99);
        int own = place(), other = volume() - 1 - own;
        bytes[own] += (byte) (id * 7);
        shorts[own] -= (short) (id * 1001);
        ints[own] += id;
        longs[own] += (long) id << 33;
        floats[own] += id / 4f;
        doubles[own] += id / 8.0;
        Work.barrier();
        out[id * ROW] = bytes[other] + shorts[other] + ints[other] + longs[other];
        out[id * ROW + 1] = (long) (floats[other] * 4 + doubles[other] * 8000) + ints[98] + bytes.length;
    }

    /** Two arrays, whose length the launch decides, swap after each step of a scan. */
    static void swapping(long[] out, int id) {
        int[] from = Work.groupInts(volume()), to = Work.groupInts(volume());
        int own = place();
        from[own] = id;
        for (int step = 1; step < from.length; step *= 2) {
            Work.barrier();
            to[own] = from[own] + (own >= step ? from[own - step] : 0);
            int[] old = from;
            from = to;
            to = old;
        }
        out[id * ROW] = from[own];
    }

    static int[] shared() {
        return Work.groupInts(99);
    }

    static void oneArrayForEachSite(long[] out, int id) {
        shared()[place()] = id;
        Work.barrier();
        out[id * ROW] = shared()[0] + 1000 * Work.groupInts(99)[0];
        out[id * ROW + 1] = shared() == shared() ? 1 : 0;
    }

    static void lanes(long[] out, int id) {
        out[id * ROW] = Work.shuffle(id, Work.laneId() + 1);
        out[id * ROW + 1] = Work.shuffle(-(long) id << 31, id * 7);
        out[id * ROW + 2] = (long) Work.shuffle(id * 2f, 3);
        out[id * ROW + 3] = (long) Work.shuffle(id * 1e10, Work.laneId() ^ 16);
        out[id * ROW + 4] = Work.ballot(id % 3 == 1);
        out[id * ROW + 5] = Work.shuffle(id + 1, Work.laneId() - 3);
    }

    static void atomics(long[] out, int id) {
        int[] ints = Work.groupInts(5);
        long[] longs = Work.groupLongs(3);
        float[] floats = Work.groupFloats(3);
        double[] doubles = Work.groupDoubles(3);
        Atomic.getAndAdd(ints, 0, id);
        Atomic.getAndMin(ints, 1, 5 - id);
        Atomic.getAndMax(ints, 2, id - 5);
        Atomic.getAndAdd(ints, 3, Atomic.compareAndSet(ints, 4, 0, 7) ? 1 : 0);
        Atomic.getAndMin(longs, 0, -(long) id << 32);
        Atomic.getAndAdd(longs, 1, Atomic.getAndSet(longs, 2, 9));
        Atomic.getAndAdd(floats, 0, id);
        Atomic.getAndMin(floats, 1, -0f);
        Atomic.getAndMax(floats, 2, id == 3 ? Float.NaN : id);
        Atomic.getAndAdd(doubles, 0, id / 2.0);
        Atomic.getAndMax(doubles, 1, id);
        Atomic.getAndAdd(doubles, 2, Atomic.compareAndSet(doubles, 1, -0.0, 1) ? 1 : 0);
        Work.barrier();
        for (int i = 0; i < 3; i++) {
            out[id * ROW + 4 * i + 1] = ints[i] * 1000L + ints[i + 2];
            out[id * ROW + 4 * i + 2] = longs[i];
            out[id * ROW + 4 * i + 3] = Float.floatToIntBits(floats[i]);
            out[id * ROW + 4 * i + 4] = Double.doubleToLongBits(doubles[i]);
        }
        Atomic.getAndAdd(out, 0, id);
        Atomic.getAndMax(out, ROW, id);
    }

    /** Some work-items fail before each barrier, and the others go on without them. */
    static void failing(long[] out, int id) {
        int[] values = Work.groupInts(99);
        for (int round = 0; round < 3; round++) {
            values[id % 11 == 5 + round ? 99 + id : place()] += id;
            Work.barrier();
            out[id * ROW + round] = values[(place() + 1) % volume()] + Work.ballot(true) + Work.shuffle(id, 5);
            Work.barrier();
        }
    }

    static void throwing(long[] out, int id) {
        int[] values = Work.groupInts(99);
        values[place()] = id;
        if (id % 13 == 7) {
            throw new IllegalStateException("work-item " + id);
        }
        Work.barrier();
        out[id * ROW] = values[volume() - 1 - place()];
    }

    static void catching(long[] out, int id) {
        int[] values = Work.groupInts(4);
        try {
            Atomic.getAndAdd(values, id % 7 - 1, 1);
        } catch (ArrayIndexOutOfBoundsException e) {
            out[id * ROW + 1] = e.getMessage().hashCode();
        }
        Work.barrier();
        out[id * ROW] = values[id % 4];
    }

    /** Loops of different lengths and calls lie between the barriers, and objects live across them. */
    static void diverging(long[] out, int id) {
        int[] values = Work.groupInts(99), own = new int[id % 5 + 1];
        for (int round = 0; round < 2 + Work.groupId(0) % 2; round++) {
            for (int i = 0; i < own.length; i++) {
                own[i] += fibonacci(i + round);
                values[place()] += own[i];
            }
            Work.barrier();
            out[id * ROW + round] = values[(place() + 3) % volume()] + own[own.length - 1];
            Work.barrier();
        }
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static void badDimension(long[] out, int id) {
        out[id * ROW] = Work.localSize(id % 5);
    }

    // These go wrong.

    static void racing(long[] out, int id) {
        int[] values = Work.groupInts(99);
        values[place()] = id; // Writes.
        out[id * ROW] = values[volume() - 1 - place()]; // Reads.
    }

    static void racingGroups(long[] out, int id) {
        out[Work.localId(0)] = id; // Every group writes.
        Work.barrier();
    }

    static void partialBarrier(long[] out, int id) {
        if (Work.localId(0) < 3) {
            Work.barrier(); // Only some.
        }
        out[id] = 1;
    }

    static void earlyReturn(long[] out, int id) {
        if (Work.localId(0) >= 3) {
            return;
        }
        Work.barrier(); // Some have left.
        out[id] = 1;
    }

    static void sized(int length, long[] out, int id) {
        long[] values = Work.groupLongs(length); // Sized by an argument.
        values[length - 1 - Work.localId(0)] = id;
        Work.barrier();
        out[id] = values[length - 1] + values.length;
    }

    static Object kept;

    static void escaping(long[] out, int id) {
        kept = Work.groupInts(4); // Escapes.
    }

    static void unknownLength(long[] out, int id) {
        out[id] = Work.groupInts((int) out[0])[id]; // Sized by memory.
    }

    static int descend(int depth) {
        Work.barrier(); // In recursion.
        return depth <= 0 ? 0 : descend(depth - 1) + descend(depth - 2);
    }

    static void recursive(long[] out, int id) {
        out[id] = descend(out.length);
    }
}
