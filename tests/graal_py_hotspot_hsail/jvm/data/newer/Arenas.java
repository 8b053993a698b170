import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Streams over memory segments, on JDK 22 or later. Each argument names a method to run. */
public class Arenas {
    static final int N = 200;
    static final OfInt BIG = JAVA_INT_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    static void types() {
        try (Arena arena = Arena.ofShared()) {
            long[] plain = new long[N];
            MemorySegment over = MemorySegment.ofArray(plain), off = arena.allocate(16 * N, 8);
            ByteBuffer buffer = off.asByteBuffer();
            IntStream.range(0, N).parallel().forEach(i -> {
                off.setAtIndex(JAVA_DOUBLE, 2 * i, i * 0.5);
                off.set(BIG, 16L * i + 9, -i);
                off.set(JAVA_BOOLEAN, 16L * i + 8, i % 2 == 0);
                off.set(JAVA_CHAR, 16L * i + 14, (char) -i);
                long flag = off.get(JAVA_BOOLEAN, 16L * i + 12) ? 1 : 0;
                over.setAtIndex(JAVA_LONG, i, buffer.getInt(16 * i + 9) + off.get(JAVA_SHORT, 16L * i + 14) + flag);
            });
            System.out.println(Arrays.hashCode(plain) + " " + Arrays.hashCode(off.toArray(JAVA_BYTE)));
        }
    }

    static void aligned() {
        for (int round = 0; round < 2; round++) {
            try (Arena arena = Arena.ofShared()) {
                MemorySegment[] both = {arena.allocate(8 * N, 8), MemorySegment.ofArray(new double[N])};
                both[round].setAtIndex(JAVA_DOUBLE, 3, 7);
                IntStream.range(0, N).parallel().forEach(i -> {
                    both[i % 2].setAtIndex(JAVA_DOUBLE, i, both[1 - i % 2].getAtIndex(JAVA_DOUBLE, i) + i);
                });
                System.out.println(Arrays.hashCode(both[0].toArray(JAVA_LONG)) + " " + Arrays.hashCode(both[1].toArray(JAVA_LONG)));
            }
        }
    }

    /** Each item stores to one of the segments, and notes the class of what that throws. */
    static void store(int skew, MemorySegment... segments) {
        String[] thrown = new String[N];
        Class<?>[] classes = new Class<?>[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            try {
                segments[i % segments.length].set(JAVA_INT, 4L * i + skew, i);
            } catch (RuntimeException e) {
                classes[i] = e.getClass();
            }
        });
        Arrays.setAll(thrown, i -> String.valueOf(classes[i]));
        System.out.println(Arrays.hashCode(thrown) + " " + new java.util.TreeSet<>(Arrays.asList(thrown)));
    }

    static void checks() throws InterruptedException {
        MemorySegment open = Arena.ofAuto().allocate(4 * N, 4), closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(4 * N, 4);
        }
        MemorySegment[] confined = new MemorySegment[1];
        Thread owner = new Thread(() -> confined[0] = Arena.ofConfined().allocate(4 * N, 4));
        owner.start();
        owner.join();
        store(0, open, open.asSlice(0, 2 * N), open.asReadOnly(), closed, confined[0]);
        System.out.println(Arrays.hashCode(open.toArray(JAVA_INT)));
    }

    static void alignment() {
        MemorySegment open = Arena.ofAuto().allocate(4 * N + 8, 4);
        store(2, open, open.asSlice(2), MemorySegment.ofArray(new short[2 * N + 8]));
    }

    /** The block is so large that freeing it unmaps it. The work-items end only by an exception. */
    static void closing() {
        Arena arena = Arena.ofShared();
        MemorySegment block = arena.allocate(40 << 20, 8);
        new Thread(() -> {
            while (JAVA_INT.varHandle().getVolatile(block, 0L).equals(0)) {
                java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            }
            arena.close();
        }).start();
        try {
            IntStream.range(0, 2).parallel().forEach(i -> {
                for (int k = 1; ; k++) block.setAtIndex(JAVA_INT, k & 0xfffff, k);
            });
        } catch (IllegalStateException e) {
            System.out.println("closed");
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) Arenas.class.getDeclaredMethod(name).invoke(null);
    }
}
