import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Programs whose data stays on a card while the host uses it too. Each prints what `java` would. */
public class Residency {
    static final class Cell {
        long byKernel, byHost;
        final int[] row;

        Cell(int length) {
            row = new int[length];
        }
    }

    record Made(Cell source, int[] values, Made twin) {}

    static volatile Object litter;
    static volatile boolean isOver;

    static Thread repeat(long pause, Runnable task) {
        Thread thread = new Thread(() -> {
            try {
                for (; !isOver; Thread.sleep(pause)) {
                    task.run();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void check(boolean holds, String what) {
        if (!holds) {
            System.out.println("wrong: " + what);
            Runtime.getRuntime().halt(3);
        }
    }

    /** Other threads collect, and write beside what the kernels write, and add to the same counter. */
    static void neighbours(int launches) throws InterruptedException {
        Cell[] cells = new Cell[300];
        Arrays.setAll(cells, i -> new Cell(1 + i * 7 % 400));
        AtomicLong counter = new AtomicLong();
        long[] visits = new long[1];
        CountDownLatch collected = new CountDownLatch(1);
        Runnable visit = () -> {
            Cell cell = cells[(int) (visits[0]++ % cells.length)];
            cell.byHost++;
            counter.addAndGet(1L << 32);
            litter = new byte[64 << 10];
        };
        List<Thread> threads = new ArrayList<>();
        for (int round = 1; round <= launches; round++) {
            int step = round;
            Arrays.stream(cells).parallel().forEach(cell -> {
                for (int j = 0; j < cell.row.length; j++) cell.row[j] += j ^ step;
                cell.byKernel += step;
                counter.incrementAndGet();
            });
            Made[] made = Arrays.stream(cells).parallel()
                    .map(cell -> new Made(cell, new int[] {step, cell.row[0]}, new Made(cell, cell.row, null))).toArray(Made[]::new);
            for (int i = round % 5; i < cells.length; i += 5) {
                check(made[i].source == cells[i] && made[i].twin.values == cells[i].row, "a reference");
                check(made[i].values[0] == step && made[i].values[1] == step * (step + 1) / 2, "a new array");
                check(cells[i].byKernel == (long) step * (step + 1) / 2, "a field");
            }
            if (round == 1) { // The compiler need not compete with them.
                threads.addAll(List.of(repeat(1, visit), repeat(40, () -> {
                    System.gc();
                    collected.countDown();
                })));
            } else if (round == launches / 2) {
                collected.await();
            }
        }
        isOver = true;
        for (Thread thread : threads) thread.join();
        check(Arrays.stream(cells).mapToLong(cell -> cell.byHost).sum() == visits[0], "the other thread's writes");
        check(counter.get() == (visits[0] << 32) + (long) launches * cells.length, "the counter");
        System.out.println(Arrays.stream(cells).mapToInt(cell -> Arrays.hashCode(cell.row)).sum());
    }

    static void scramble(byte[] bytes, int step) {
        IntStream.range(0, bytes.length / 64).parallel().forEach(i -> {
            for (int j = 0; j < 64; j++) bytes[64 * i + j] += (byte) (i * j + step);
        });
    }

    /** The JVM's stubs, native libraries and the system read and write what a kernel has just written. */
    static void nativeCode(int size) throws IOException {
        byte[] bytes = new byte[size], packed = new byte[2 * size];
        Path file = Files.createTempFile("residency", null);
        scramble(bytes, 1);
        CRC32 crc = new CRC32();
        crc.update(bytes);
        scramble(bytes, 2);
        scramble(packed, 3);
        Deflater deflater = new Deflater();
        deflater.setInput(bytes);
        deflater.finish();
        int length = deflater.deflate(packed);
        scramble(bytes, 4);
        scramble(packed, 5);
        try (var out = new java.io.FileOutputStream(file.toFile())) {
            out.write(bytes);
        }
        scramble(bytes, 6);
        byte[] copy = bytes.clone();
        try (FileChannel in = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.DELETE_ON_CLOSE)) {
            scramble(bytes, 7);
            in.read(ByteBuffer.wrap(bytes, 100, size / 2));
        }
        scramble(bytes, 8);
        System.out.println(List.of(crc.getValue(), length, Arrays.hashCode(packed), Arrays.hashCode(copy), Arrays.hashCode(bytes)));
        try {
            for (int i = 0; i < 20_000; i++) litter = (i % 1000 == 999 ? (Object) null : bytes).getClass();
        } catch (NullPointerException e) { // The JVM's own handler must still get its faults.
            System.out.println("caught");
        }
    }

    static void relax(double[][] from, double[][] to) {
        IntStream.range(1, from.length - 1).parallel().forEach(i -> {
            for (int j = 1; j < from[i].length - 1; j++) to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
        });
    }

    /** Two grids of 8 MB take turns, and the host looks at one cell now and then. */
    static void plate(int steps) {
        double[][][] grids = new double[2][64][1 << 14];
        for (int step = 0; step < steps; step++) {
            if (step % 20 == 0) {
                System.out.println(grids[step % 2][30][500] += 100);
            }
            relax(grids[step % 2], grids[1 - step % 2]);
        }
    }

    /** Several large arrays take turns. The last alone is larger than the others together. */
    static void large(int megabytes) {
        List<long[]> arrays = new ArrayList<>();
        for (int size : new int[] {1, 1, 1, 4}) arrays.add(new long[size * megabytes << 17]);
        for (int index : new int[] {0, 1, 2, 0, 1, 2, 3, 0}) {
            long[] array = arrays.get(index);
            IntStream.range(0, array.length / 4096).parallel().forEach(i -> array[4096 * i] += i + 1);
        }
        arrays.forEach(array -> System.out.println(Arrays.hashCode(array)));
    }

    /** The host reads nothing until the last launch is over. */
    static void unread(int launches) {
        byte[] bytes = new byte[1 << 16];
        for (int launch = 0; launch < launches; launch++) scramble(bytes, launch);
        System.out.println(Arrays.hashCode(bytes));
    }

    /** A kernel waits for a flag that another thread can set only once the launch has been undone. */
    static void waiting(int items) {
        int[] begun = new int[items];
        for (int round = 0; round < 2; round++) {
            isOver = round == 0;
            repeat(0, () -> {
                try {
                    Thread.sleep(300);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                isOver = true;
            });
            IntStream.range(0, items).parallel().forEach(i -> {
                begun[i]++;
                while (!isOver) {
                    // It spins.
                }
            });
        }
        System.out.println(Arrays.toString(begun));
    }

    /** Launches follow each other at once, until another thread has counted up beside their data. */
    static void turns(int goal) {
        int[] data = new int[5];
        for (int launch = 0; launch < 10 * goal && !isOver; launch++) {
            if (launch == 1) {
                repeat(1, () -> isOver = ++data[4] == goal);
            }
            IntStream.range(0, 4).parallel().forEach(i -> {
                for (int k = 0; k < 500_000; k++) {
                    data[i] = data[i] * data[i] + k;
                }
            });
        }
        System.out.println(isOver);
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i += 2) {
            Residency.class.getDeclaredMethod(args[i], int.class).invoke(null, Integer.parseInt(args[i + 1]));
        }
    }
}
