import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Streams over direct and mapped buffers, which the host uses too. Each argument names a method to run. */
public class OffHeap {
    static volatile boolean isOver;

    static FileChannel scratchFile() throws IOException {
        Path path = Files.createTempFile("off-heap", null);
        return FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Works on every sixteenth element, from the first to the last. */
    static void scramble(IntBuffer ints, int step) {
        IntStream.rangeClosed(0, (ints.limit() - 1) / 16).parallel().forEach(i -> ints.put(16 * i, ints.get(16 * i) * 31 + i + step));
    }

    /** The system reads and writes a buffer and a mapped file between launches. */
    static void inputAndOutput() throws IOException {
        int size = 300_004;
        try (FileChannel file = scratchFile()) {
            ByteBuffer direct = ByteBuffer.allocateDirect(size), mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, size);
            for (int step = 0; step < 4; step++) {
                scramble(direct.clear().asIntBuffer(), step);
                file.write(direct.limit(size / 2), step);
                scramble(mapped.asIntBuffer(), step);
                file.read(direct.clear().position(size / 3), 8);
                System.out.println(direct.clear().hashCode() + " " + mapped.hashCode());
            }
        }
    }

    /** Another thread writes the bytes between those that the kernel writes. */
    static void neighbours() throws InterruptedException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(2000);
        int[] sweeps = new int[1];
        Thread other = new Thread(() -> {
            for (; !isOver; sweeps[0]++) {
                for (int i = 1; i < bytes.capacity(); i += 2) bytes.put(i, (byte) (bytes.get(i) + 1));
            }
        });
        other.setDaemon(true);
        for (int step = 0; step < 30; step++) {
            IntStream.range(0, bytes.capacity() / 2).parallel().forEach(i -> bytes.put(2 * i, (byte) (bytes.get(2 * i) + i)));
            if (step == 0) other.start();
        }
        isOver = true;
        other.join();
        System.out.println(IntStream.range(0, bytes.capacity()).allMatch(i -> bytes.get(i) == (byte) (i % 2 == 0 ? 15 * i : sweeps[0])));
    }

    /** Buffers come and go at the same addresses. The large ones span sections, and their memory is unmapped when it is freed. */
    static void turnover() {
        double[] sums = new double[70];
        for (int step = 0; step < 6; step++) {
            int stride = step % 2 == 0 ? 1 << 17 : 3;
            DoubleBuffer values = ByteBuffer.allocateDirect(8 * stride * sums.length).order(ByteOrder.nativeOrder()).asDoubleBuffer();
            for (int i = step; i < sums.length; i++) values.put(stride * i, i + step);
            IntStream.range(0, sums.length).parallel().forEach(i -> sums[i] += values.get(stride * i));
            System.gc();
        }
        System.out.println(Arrays.hashCode(sums));
    }

    /** A kernel that reads a volatile field must see what was written before that was. */
    static void signalled() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(100).put(7, (byte) 5);
        System.out.println(IntStream.range(0, bytes.capacity()).parallel().map(i -> isOver ? 0 : bytes.get(i)).sum());
    }

    /** The file no longer has the page that the items read. */
    static void truncated() throws IOException {
        try (FileChannel file = scratchFile()) {
            ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20);
            file.truncate(10);
            System.out.println(IntStream.range(0, 8).parallel().map(i -> mapped.get(500_000 + i)).sum());
        } catch (InternalError e) {
            System.out.println("no such page");
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) OffHeap.class.getDeclaredMethod(name).invoke(null);
    }
}
