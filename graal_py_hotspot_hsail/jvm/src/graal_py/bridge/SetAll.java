package graal_py.bridge;

import java.lang.reflect.Array;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** {@code Arrays.parallelSetAll}. {@code store} sets one element on the JVM. */
record SetAll(Object array, Object generator, Class<?> type, IntConsumer store) implements Job {
    @Override
    public long size() {
        return Array.getLength(array);
    }

    @Override
    public void runOnJvm(long from, long to) {
        IntStream.range((int) from, (int) to).parallel().forEach(store);
    }

    @Override
    public Launch launchFor(long from, int count) {
        return Launch.Builder.ofRange((int) from, count).call(generator, type, true, false).storeInto(array);
    }
}
