import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Streams over direct, mapped and heap buffers. Each argument names a method to run. */
public class Buffers {
    static final int N = 300;

    static ByteBuffer filled(ByteBuffer bytes) {
        for (int i = 0; i < bytes.capacity(); i++) bytes.put(i, (byte) (i * 37 % 61));
        return bytes;
    }

    /** Every type at odd addresses, in both byte orders, on and off the heap. */
    static void types() {
        for (ByteOrder order : new ByteOrder[] {ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN}) {
            ByteBuffer in = filled(ByteBuffer.allocateDirect(N + 8)).order(order);
            ByteBuffer out = ByteBuffer.allocateDirect(29 * N).order(order);
            in.put(7, (byte) -2);
            IntStream.range(0, N).parallel().forEach(i -> {
                out.put(29 * i, (byte) (in.get(i) >> 1)).putShort(29 * i + 1, (short) (in.getShort(i) >> 1));
                out.putChar(29 * i + 3, (char) (in.getChar(i) >> 1)).putInt(29 * i + 5, in.getInt(i) + 1);
                out.putLong(29 * i + 9, in.getLong(i) + 1).putFloat(29 * i + 17, in.getFloat(i) * 2);
                out.putDouble(29 * i + 21, in.getDouble(i) * 2);
            });
            System.out.println(out.hashCode());
        }
    }

    /** Views of one block, which overlap, and a mapped file. */
    static void views() throws Exception {
        Path path = Files.createTempFile("buffers", ".bin");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer block = filled(ByteBuffer.allocateDirect(12 * N + 1));
            FloatBuffer swapped = block.slice(1, 4 * N).asFloatBuffer();
            FloatBuffer alias = block.slice(1, 8 * N).asFloatBuffer().asReadOnlyBuffer();
            FloatBuffer onHeap = filled(ByteBuffer.allocate(4 * N)).asFloatBuffer();
            DoubleBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 8 * N).order(ByteOrder.nativeOrder()).asDoubleBuffer();
            IntStream.range(0, N).parallel().forEach(i -> {
                swapped.put(i, i + onHeap.get(i));
                mapped.put(i, alias.get(i) + alias.get(N + i));
            });
            System.out.println(block.hashCode() + " " + Arrays.hashCode(Files.readAllBytes(path)));
        } finally {
            Files.delete(path);
        }
    }

    static void rows() {
        FloatBuffer in = filled(ByteBuffer.allocateDirect(20 * N)).asFloatBuffer();
        FloatBuffer out = ByteBuffer.allocateDirect(20 * N).order(ByteOrder.nativeOrder()).asFloatBuffer();
        IntStream.range(0, N).parallel().forEach(i -> {
            float[] row = new float[5];
            in.slice(5 * i, 5).get(row);
            row[i % 5] = i;
            out.put(5 * i, row);
        });
        System.out.println(out.hashCode());
    }

    static void failures() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(N);
        ByteBuffer[] targets = {bytes, bytes.asReadOnlyBuffer()};
        int[] caught = new int[N];
        IntStream.range(0, N).parallel().forEach(i -> {
            caught[i] = 1;
            try {
                targets[i % 2].put(i + 20, (byte) i);
            } catch (IndexOutOfBoundsException e) {
                caught[i] = 2;
            } catch (ReadOnlyBufferException e) {
                caught[i] = 3;
            }
        });
        System.out.println(bytes.hashCode() + " " + Arrays.hashCode(caught));
    }

    /** Soon only the work-item refers to its buffer, whose memory the C library unmaps once it is freed. */
    static void cleaner() {
        ByteBuffer[] owners = new ByteBuffer[2];
        for (int i = 0; i < owners.length; i++) owners[i] = ByteBuffer.allocateDirect(40 << 20).put(4096, (byte) 1);
        int[] begun = new int[owners.length];
        Thread collecting = new Thread(() -> {
            while (true) {
                for (int i = 0; i < owners.length; i++) if (begun[i] != 0) owners[i] = null;
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
            }
        });
        collecting.setDaemon(true);
        collecting.start();
        System.out.println(IntStream.range(0, owners.length).parallel().mapToLong(i -> {
            ByteBuffer own = owners[i];
            begun[i]++;
            long sum = 0;
            for (int k = 0; k < 100_000_000; k++) sum += own.get(k & 0xffff);
            return sum;
        }).sum());
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) Buffers.class.getDeclaredMethod(name).invoke(null);
    }
}
