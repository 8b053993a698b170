package graal_py.copying;

import graal_py.bridge.Channel;
import graal_py.bridge.Internals;
import graal_py.bridge.Refusal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.util.List;

/** Maps a block of the compiler's memory, which {@code jvm/copying/shared_memory.py} makes and grows. */
final class SharedMemory {
    private static final int READ_AND_WRITE = 1;

    private Object location;
    private Object mapping;
    private long address;

    /** Returns the block's address here, given its path and its present size. */
    long addressOf(Object now) {
        if (!now.equals(location)) {
            unmap();
            List<Object> parts = Channel.list(now);
            map((String) parts.get(0), (Long) parts.get(1));
            location = now;
        }
        return address;
    }

    /** Calls what lies beneath {@code FileChannel.map}, which itself stops at 2 GiB. */
    private void map(String path, long size) {
        boolean wasInterrupted = Thread.interrupted(); // That would close the file.
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            FileChannel channel = file.getChannel();
            Internals.open(FileChannel.class.getModule(), channel.getClass().getPackageName());
            Method map = channel.getClass()
                    .getDeclaredMethod("mapInternal", MapMode.class, long.class, long.class, int.class, boolean.class);
            map.setAccessible(true);
            mapping = map.invoke(channel, MapMode.READ_WRITE, 0L, size, READ_AND_WRITE, false);
            address = (Long) call("address");
        } catch (IOException | ReflectiveOperationException e) {
            Object cause = e.getCause() == null ? e : e.getCause();
            throw new Refusal(Refusal.Scope.LAUNCH, "cannot share memory with the compiler: " + cause);
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void unmap() {
        try {
            if (mapping != null) {
                call("unmap");
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        } finally {
            location = mapping = null;
        }
    }

    private Object call(String name) throws ReflectiveOperationException {
        Method method = mapping.getClass().getMethod(name);
        method.setAccessible(true);
        return method.invoke(mapping);
    }
}
